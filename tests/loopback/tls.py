"""A self-signed certificate for the loopback address."""

import shutil
import ssl
import subprocess

HAS_OPENSSL = bool(shutil.which("openssl"))


def create_tls_context(certificate_path):
    """Write a new key and certificate to `certificate_path`, and return a server context that uses them."""
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    command += ["-keyout", certificate_path, "-out", certificate_path]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_path)
    return context
