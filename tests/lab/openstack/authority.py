"""A private certificate authority, and the certificate that it gives a server on loopback."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

ISSUER = x509.Name.from_rfc4514_string("CN=Lab CA")


def server_context(authority: Path) -> ssl.SSLContext:
    """It writes the certificate that a client must trust to `authority`."""
    root, own = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())

    def certificate(subject: x509.Name, key: ec.EllipticCurvePrivateKey, extension: x509.ExtensionType) -> bytes:
        now, day = datetime.now(UTC), timedelta(days=1)
        draft = x509.CertificateBuilder(ISSUER, subject, key.public_key(), x509.random_serial_number())
        draft = draft.not_valid_before(now - day).not_valid_after(now + day).add_extension(extension, critical=True)
        return draft.sign(root, SHA256()).public_bytes(Encoding.PEM)

    authority.write_bytes(certificate(ISSUER, root, x509.BasicConstraints(ca=True, path_length=0)))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    chain = authority.with_name("gateway.pem")
    chain.write_bytes(
        certificate(x509.Name.from_rfc4514_string("CN=Lab gateway"), own, loopback)
        + own.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain)
    return context
