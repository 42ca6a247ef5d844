"""Settings, read from GRAPHMEM_* variables."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_SIZE = r"^\d+[mMgG]$"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRAPHMEM_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("graphmem"))
    cache: Path = Field(default_factory=lambda: user_cache_path("graphmem"))

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str = "neo4j"

    turn_retention_days: float = Field(default=90, gt=0, le=36500)

    # These apply to the managed Neo4j only.
    java: Path | None = None
    maven_mirror: str | None = None
    bolt_port: int | None = Field(default=None, ge=1, le=65535)
    browser_port: int | None = Field(default=None, ge=1, le=65535)
    heap: str = Field(default="2g", pattern=_SIZE)
    page_cache: str = Field(default="1g", pattern=_SIZE)

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()
