"""How a check fails."""


class ContractError(AssertionError):
    """A game broke a promise that the rest of the package relies on."""


def require(holds: object, subject: str, promise: str) -> None:
    if not holds:
        raise ContractError(f"{subject}: {promise}")
