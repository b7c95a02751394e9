"""A stateful stand-in for CloudFormation, for the types that no emulator imports. The resources themselves are moto's.

It enforces what AWS documents of imports, change sets and exports, and the stricter of what users report.
"""
