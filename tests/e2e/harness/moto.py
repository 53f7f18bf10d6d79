"""moto, a mock of AWS, on loopback."""

import subprocess
import urllib.request
from pathlib import Path
from typing import Any

import boto3

from .project import Project
from .system import clean_environment, tool

SERVER = Path(__file__).with_name("moto_server.py")
REGION = "us-east-1"
KEY = "testing"
# The provider's settings under which it asks nothing of anyone but the endpoint.
PROVIDER_CONFIG: dict[str, str | bool] = {
    "region": REGION,
    "s3_use_path_style": True,
    "skip_credentials_validation": True,
    "skip_metadata_api_check": True,
    "skip_requesting_account_id": True,
}


class Moto:
    def __init__(self, folder: Path) -> None:
        log = folder / "moto.log"
        # Loading the default machine images would take seconds after each reset.
        env = clean_environment(folder) | {"MOTO_EC2_LOAD_DEFAULT_AMIS": "false"}
        python = Path(tool("moto_server")).with_name("python")
        with log.open("w") as errors:
            # Without -I, this file would hide the package of the same name.
            self._process = subprocess.Popen(
                [python, "-I", SERVER], env=env, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        port = self._process.stdout.readline().strip()
        assert port, log.read_text()
        self.url = f"http://127.0.0.1:{port}"
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": KEY,
            "AWS_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def client(self, service: str, region: str = REGION) -> Any:
        return boto3.client(
            service,
            endpoint_url=self.url,
            region_name=region,
            aws_access_key_id=KEY,
            aws_secret_access_key=KEY,
        )

    def connect(self, project: Project) -> None:
        """Points the project's default AWS provider here, in the stack `dev`."""
        project.env |= self.env
        project.use_passphrase()
        config = {f"tf-aws:{key}": value for key, value in PROVIDER_CONFIG.items()}
        project.write("Pulumi.dev.yaml", {"config": config})

    def reset(self) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{self.url}/moto-api/reset", data=b"").close()

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
