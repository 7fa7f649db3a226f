package dev.coppice.rpc;

import dev.coppice.access.ApiTokens;
import dev.coppice.metadata.User;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.function.Supplier;

/** Settles who makes a call, by the same bearer token as the REST API's. */
public final class Callers implements ServerInterceptor {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<Supplier<User>> CALLER = Context.key("caller");

    private final ApiTokens tokens;

    public Callers(ApiTokens tokens) {
        this.tokens = tokens;
    }

    /** Only on a thread that gRPC has called. */
    static User user() {
        return caller().get();
    }

    /** For a stream to ask at each message, on any thread. It throws once the token or the account has gone. */
    static Supplier<User> caller() {
        return CALLER.get();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        String authorization = headers.get(AUTHORIZATION);
        if (tokens.bearerOf(authorization).isEmpty()) {
            // Before any message is read.
            call.close(Statuses.of(ApiTokens.missing()).getStatus(), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        Supplier<User> caller = () -> tokens.bearerOf(authorization).orElseThrow(ApiTokens::missing);
        return Contexts.interceptCall(Context.current().withValue(CALLER, caller), call, headers, next);
    }
}
