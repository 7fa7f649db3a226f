package dev.coppice.rpc;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.history.Faults;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** Ends a call whose method throws with the failure's gRPC status, so that a method can simply throw. */
public final class Statuses implements ServerInterceptor {
    /** A status travels in a header, percent-encoded, and clients take 8 KB of those. */
    private static final int MAX_MESSAGE = 700;

    static StatusRuntimeException of(Throwable thrown) {
        if (thrown instanceof StatusRuntimeException status) {
            return status;
        }
        CoppiceException failure = Faults.explain(thrown);
        return codeOf(failure.reason())
                .toStatus()
                .withDescription(StringUtils.abbreviate(failure.getMessage(), MAX_MESSAGE))
                .asRuntimeException();
    }

    /** A fault of ours is not INTERNAL, which Google's clients would retry for a day to no purpose. */
    static Status.Code codeOf(Reason reason) {
        return switch (reason) {
            case INVALID, INVALID_QUERY, NOT_IMPLEMENTED -> Status.Code.INVALID_ARGUMENT;
            case RESOURCE_IN_USE, CONDITION_NOT_MET, RESOURCES_EXCEEDED, BYTES_BILLED_LIMIT_EXCEEDED, INTERNAL_ERROR ->
                Status.Code.FAILED_PRECONDITION;
            case QUOTA_EXCEEDED, RATE_LIMIT_EXCEEDED -> Status.Code.RESOURCE_EXHAUSTED;
            case STOPPED -> Status.Code.UNAVAILABLE;
            case TIMEOUT -> Status.Code.DEADLINE_EXCEEDED;
            case UNAUTHENTICATED -> Status.Code.UNAUTHENTICATED;
            case ACCESS_DENIED -> Status.Code.PERMISSION_DENIED;
            case NOT_FOUND -> Status.Code.NOT_FOUND;
            case DUPLICATE -> Status.Code.ALREADY_EXISTS;
        };
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            private boolean failed;

            @Override
            public void onMessage(Q message) {
                guard(() -> super.onMessage(message));
            }

            @Override
            public void onHalfClose() {
                guard(super::onHalfClose);
            }

            @Override
            public void onReady() {
                guard(super::onReady);
            }

            private void guard(Runnable step) {
                try {
                    if (!failed) {
                        step.run();
                    }
                } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                    failed = true;
                    StatusRuntimeException status = of(e);
                    call.close(status.getStatus(), Objects.requireNonNullElseGet(status.getTrailers(), Metadata::new));
                }
            }
        };
    }
}
