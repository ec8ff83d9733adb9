"""The self-signed certificate under which a phone opens cheney's pages."""

import ipaddress
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from cheney.storage.home import changing_home, write_atomically
from cheney.storage.pairing import pairing_folder
from cheney.web.network import LOOPBACK, lan_addresses

_LIFETIME = timedelta(days=800)  # Apple's systems refuse more than 825
_DAY = timedelta(days=1)


def kept_certificate() -> Path:
    """The PEM file of the key and the certificate. A new one makes every phone warn again."""
    path = pairing_folder() / "certificate.pem"
    with changing_home():
        if not _is_usable(path):
            write_atomically(path, _make())
    return path


@contextmanager
def certificate_file() -> Iterator[Path]:
    """The kept certificate, or one for this run if cheney's folder cannot be written."""
    with ExitStack() as stack:
        try:
            path = kept_certificate()
        except OSError:
            path = Path(stack.enter_context(TemporaryDirectory())) / "certificate.pem"
            path.write_bytes(_make())
        yield path


def _is_usable(path: Path) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
    except (OSError, ValueError):
        return False
    return certificate.not_valid_after_utc > datetime.now(UTC) + _DAY


def _make() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "cheney")])
    hosts = [x509.IPAddress(ipaddress.ip_address(host)) for host in (LOOPBACK, *lan_addresses())]
    start = datetime.now(UTC) - _DAY  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
