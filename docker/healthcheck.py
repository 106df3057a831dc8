"""Exit with status 0 if the worker at an address, which must not use TLS, is serving."""

import sys

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

# Docker hands its client's proxy settings to every container.
with grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)]) as channel:
    try:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), 5)
    except grpc.RpcError as error:
        sys.exit(f"{sys.argv[1]}: {error.details()}")
sys.exit(reply.status != health_pb2.HealthCheckResponse.SERVING)
