package dev.coppice.server;

import dev.coppice.common.Threads;
import dev.coppice.rpc.Backlog;
import dev.coppice.rpc.Callers;
import dev.coppice.rpc.ReadApi;
import dev.coppice.rpc.Statuses;
import dev.coppice.rpc.WriteApi;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslManagerBundle;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerSslBundle;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.ApplicationContext;

/** Serves the Storage API on a socket that is bound already, with the HTTP side's TLS and tokens. */
final class GrpcServer implements AutoCloseable {
    private static final int MAX_CALLS_PER_CONNECTION = 1000;

    private final EventLoopGroup network =
            new MultiThreadIoEventLoopGroup(2, Threads.named("grpc-network", 0), NioIoHandler.newFactory());
    private final ExecutorService calls = Tomcat.requestThreads("grpc");
    private final Server server;

    GrpcServer(ServerSocketChannel socket, ApplicationContext context) throws IOException {
        // They are no beans, or Spring would load all their messages' classes at the start.
        AutowireCapableBeanFactory parts = context.getAutowireCapableBeanFactory();
        // The JVM allows as much outside the heap as in it, and Netty takes about twice the messages' bytes.
        Backlog backlog = new Backlog(
                Math.max(WriteApi.MAX_MESSAGE_BYTES, Runtime.getRuntime().maxMemory() / 4));
        server = NettyServerBuilder.forAddress(socket.getLocalAddress(), credentials(context))
                .channelFactory(() -> new BoundChannel(socket))
                .bossEventLoopGroup(network)
                .workerEventLoopGroup(network)
                .executor(calls)
                .maxInboundMessageSize(WriteApi.MAX_MESSAGE_BYTES)
                // What a call may send unasked. Left to itself, it grows to 8 MB.
                .flowControlWindow(NettyServerBuilder.DEFAULT_FLOW_CONTROL_WINDOW)
                .addStreamTracerFactory(backlog)
                .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
                // Google's clients ping idle connections, and are sent away for it by default.
                .permitKeepAliveWithoutCalls(true)
                .permitKeepAliveTime(5, TimeUnit.SECONDS)
                .keepAliveTime(2, TimeUnit.MINUTES)
                .addService(parts.createBean(ReadApi.class))
                .addService(parts.createBean(WriteApi.class))
                .intercept(new Statuses())
                .intercept(backlog)
                .intercept(parts.createBean(Callers.class))
                .build()
                .start();
    }

    private static ServerCredentials credentials(ApplicationContext context) {
        Ssl ssl = context.getBean(ServerProperties.class).getSsl();
        if (ssl == null || !Ssl.isEnabled(ssl)) {
            return InsecureServerCredentials.create();
        }
        SslManagerBundle managers =
                WebServerSslBundle.get(ssl, context.getBean(SslBundles.class)).getManagers();
        return TlsServerCredentials.newBuilder()
                .keyManager(managers.getKeyManagers())
                .trustManager(managers.getTrustManagers())
                .clientAuth(Ssl.ClientAuth.map(
                        ssl.getClientAuth(),
                        TlsServerCredentials.ClientAuth.NONE,
                        TlsServerCredentials.ClientAuth.OPTIONAL,
                        TlsServerCredentials.ClientAuth.REQUIRE))
                .build();
    }

    /** A stream may be open for hours, so none is waited for. Clients resume them at their offsets. */
    @Override
    public void close() {
        server.shutdownNow();
        try {
            server.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Threads.drain(calls);
        network.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static final class BoundChannel extends NioServerSocketChannel {
        BoundChannel(ServerSocketChannel socket) {
            super(socket);
        }

        /** Netty starts to accept once a channel that is registered is also bound, as this one is. */
        @Override
        protected void doBind(SocketAddress address) {}
    }
}
