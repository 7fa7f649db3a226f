package dev.coppice.rpc;

import io.grpc.Context;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the bytes of all the messages that have begun to arrive and are not dealt with yet, which wait outside the heap.
 * gRPC tells no size beforehand and cannot pause within a message, so the call that passes the bound is ended.
 */
public final class Backlog extends ServerStreamTracer.Factory implements ServerInterceptor {
    private static final Context.Key<Share> SHARE = Context.key("backlog");

    private final long most;
    private final AtomicLong total = new AtomicLong();

    public Backlog(long most) {
        this.most = most;
    }

    /** One call's. */
    private final class Share extends ServerStreamTracer {
        private final AtomicLong held = new AtomicLong();

        @Override
        public Context filterContext(Context context) {
            return context.withValue(SHARE, this);
        }

        /** What it throws ends the call as too long a message does. Google's writers reconnect at this status alone. */
        @Override
        public void inboundWireSize(long bytes) {
            if (total.addAndGet(bytes) > most) {
                // At once, or every other call would be ended too.
                total.addAndGet(-bytes);
                release(Long.MAX_VALUE);
                throw Status.UNAVAILABLE
                        .withDescription("Too many large requests at once for the server's memory. Try again.")
                        .asRuntimeException();
            }
            held.addAndGet(bytes);
        }

        void release(long bytes) {
            long before = held.getAndUpdate(now -> Math.max(0, now - bytes));
            total.addAndGet(-Math.min(before, bytes));
        }
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        return new Share();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Share share = SHARE.get();
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            @Override
            public void onMessage(Q message) {
                long bytes = share.held.get();
                super.onMessage(message);
                // A call's only request is kept until its end.
                if (!call.getMethodDescriptor().getType().clientSendsOneMessage()) {
                    share.release(bytes);
                }
            }

            @Override
            public void onCancel() {
                share.release(Long.MAX_VALUE);
                super.onCancel();
            }

            @Override
            public void onComplete() {
                share.release(Long.MAX_VALUE);
                super.onComplete();
            }
        };
    }
}
