#!/bin/sh
# Stands in for a provider. A script written by a test could not be run safely while other tests fork.
eval "$SCRIPT"
