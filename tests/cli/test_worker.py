import datetime
import signal

import gymnasium as gym
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from groundgym.cli import main, worker
from groundgym.sim_bridge import SimulatorError, server
from groundgym.sim_bridge.security import TOKEN_VARIABLE
from tests.sim_bridge.workers import running_worker, still

TOKEN = "a-token-for-the-tests"


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


def write_certificate(folder, name):
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / f"{name}.pem").write_bytes(certificate.public_bytes(pem))
    (folder / f"{name}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return folder / f"{name}.pem", folder / f"{name}.key"


def test_tls_and_a_token_admit_only_a_client_with_both(tmp_path, monkeypatch):
    certificate, key = write_certificate(tmp_path, "worker")
    stranger, _ = write_certificate(tmp_path, "stranger")
    arguments = ["--tls-cert", certificate, "--tls-key", key]
    with running_worker(*arguments, variables={TOKEN_VARIABLE: TOKEN}) as (process, address):

        def step(**options):
            options["address"] = address.replace("127.0.0.1", "localhost")
            with gym.make("Household-coffee01-v0", cameras=(), **options) as env:
                env.reset()
                return env.step(still(2))[4]["actions_executed"]

        assert step(tls=certificate, token=TOKEN) == 2
        with pytest.raises(SimulatorError, match=f"token is missing or wrong.*{TOKEN_VARIABLE}"):
            step(tls=certificate)
        monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
        assert step(tls=str(certificate)) == 2
        for tls in (False, stranger):
            with pytest.raises(SimulatorError, match="cannot be reached"):
                step(tls=tls, timeout_s=2)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0


def test_a_worker_takes_no_token_in_clear_from_other_machines(capsys, monkeypatch):
    monkeypatch.setattr(server.grpc, "server", lambda *_, **__: pytest.fail("it would listen"))
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    assert main(["worker", "--address", "0.0.0.0:0"]) == 1
    assert "--tls-cert and --tls-key" in capsys.readouterr().err


@pytest.mark.parametrize("token", [TOKEN, None], ids=["argument", "variable"])
def test_an_env_sends_no_token_in_clear_to_another_machine(monkeypatch, token):
    monkeypatch.setattr(server.grpc, "insecure_channel", lambda *_: pytest.fail("it would connect"))
    monkeypatch.setenv(TOKEN_VARIABLE, "" if token else TOKEN)
    env = gym.make("Household-coffee01-v0", address="worker.invalid:50051", token=token)
    with pytest.raises(ValueError, match=r"would travel in clear to worker\.invalid"):
        env.reset()


def test_the_default_address_is_loopback(monkeypatch):
    seen = []
    monkeypatch.setattr(worker, "run", seen.append)
    main(["worker"])
    assert seen[0].address == "127.0.0.1:50051"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--address", "0.0.0.0:0"], f"needs a token in {TOKEN_VARIABLE}"),
        (["--address", "50051"], "HOST:PORT"),
        (["--tls-key", "key.pem"], "go together"),
        (["--max-episodes", "0"], "--max-episodes must be"),
        (["--isaac-config", "isaac.yaml"], "needs --backend isaac"),
    ],
)
def test_bad_arguments_get_one_line_and_nothing_listens(capsys, monkeypatch, arguments, words):
    monkeypatch.setattr(server.grpc, "server", lambda *_, **__: pytest.fail("it would listen"))
    assert main(["worker", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
