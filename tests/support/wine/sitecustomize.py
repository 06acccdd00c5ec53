"""Wine 8 rejects these socket options, which the Anthropic SDK sets wherever Python has them."""

import _socket

for name in ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT"):
    vars(_socket).pop(name, None)
