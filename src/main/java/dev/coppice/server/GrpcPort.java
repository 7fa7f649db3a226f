package dev.coppice.server;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.coppice.common.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Listens for the Storage API from the start, but loads gRPC only when a client connects: most runs never need it. */
@Component
public final class GrpcPort implements SmartLifecycle {
    private static final int USUAL_PORT = 9060;
    private static final int BACKLOG = 128;

    private final ApplicationContext context;
    private @Nullable ServerSocketChannel socket;
    private @Nullable Selector firstClient;
    private @Nullable GrpcServer server;

    GrpcPort(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public synchronized void start() {
        Binder settings = Binder.get(context.getEnvironment());
        InetAddress address = settings.bind("server.address", InetAddress.class).get();
        Integer asked = settings.bind("coppice.grpc.port", Integer.class).orElse(null);
        if (asked != null && asked == -1) {
            return;
        }
        try {
            ServerSocketChannel bound = bind(address, asked);
            Selector selector = Selector.open();
            socket = bound;
            firstClient = selector;
            bound.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            Threads.named("grpc-start", 0)
                    .newThread(() -> awaitClient(selector))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ServerSocketChannel bind(InetAddress address, @Nullable Integer asked) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            return channel.bind(new InetSocketAddress(address, Objects.requireNonNullElse(asked, USUAL_PORT)), BACKLOG);
        } catch (BindException taken) {
            channel.close();
            if (asked == null) {
                return bind(address, 0);
            }
            throw new PortInUseException(asked, taken);
        }
    }

    private void awaitClient(Selector selector) {
        try (selector) {
            selector.select();
            serve();
        } catch (IOException | RuntimeException e) {
            if (isRunning()) {
                LoggerFactory.getLogger(GrpcPort.class).error("The Storage API could not start", e);
                stop();
            }
        }
    }

    private synchronized void serve() throws IOException {
        if (socket != null) {
            server = new GrpcServer(socket, context);
        }
    }

    /** As clients take it, such as 127.0.0.1:9060. Null if it is turned off. */
    public synchronized @Nullable String address() {
        if (socket == null) {
            return null;
        }
        InetAddress address = socket.socket().getInetAddress();
        String host = address.isAnyLocalAddress() ? "localhost" : InetAddresses.toAddrString(address);
        return HostAndPort.fromParts(host, socket.socket().getLocalPort()).toString();
    }

    @Override
    public synchronized boolean isRunning() {
        return socket != null;
    }

    @Override
    public synchronized void stop() {
        ServerSocketChannel bound = socket;
        socket = null;
        try (bound;
                Selector selector = firstClient) {
            if (server != null) {
                server.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
