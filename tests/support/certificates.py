"""A certificate authority for one test."""

import ssl
import threading
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM
ISSUER = x509.Name.from_rfc4514_string("CN=Test authority")


class Authority:
    def __init__(self, folder):
        self.folder, self.key, self.lock = folder, ec.generate_private_key(ec.SECP256R1()), threading.Lock()
        self.certificate, self.handshakes = folder / "authority.pem", []
        usage = x509.KeyUsage(
            *[False] * 5, key_cert_sign=True, crl_sign=True, encipher_only=False, decipher_only=False
        )
        own_id = x509.SubjectKeyIdentifier.from_public_key(self.key.public_key())
        self.certificate.write_bytes(self.issue(ISSUER, x509.BasicConstraints(True, None), usage, own_id))

    def issue(self, subject, *extensions, days_ago=0):
        now, day = datetime.now(UTC) - timedelta(days=days_ago), timedelta(days=1)
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(
            ISSUER, subject, self.key.public_key(), serial, now - day, now + day
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        return builder.sign(self.key, hashes.SHA256()).public_bytes(PEM)

    def context(self, host):
        """A host whose name begins with expired or misnamed gets a certificate with that fault."""
        self.handshakes.append(host)
        names = x509.SubjectAlternativeName([x509.DNSName(host.replace("misnamed", "other"))])
        days_ago = 9 if host.startswith("expired") else 0
        issuer_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key())
        secret = self.key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        context, chain = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self.folder / "site.pem"
        with self.lock:
            site = x509.Name.from_rfc4514_string("CN=Site")
            chain.write_bytes(secret + self.issue(site, names, issuer_id, days_ago=days_ago))
            context.load_cert_chain(chain)
        return context
