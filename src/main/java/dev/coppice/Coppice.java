package dev.coppice;

import com.google.common.net.InetAddresses;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Threads;
import dev.coppice.server.GrpcPort;
import dev.coppice.server.WebApplication;
import java.net.InetAddress;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Opens the warehouse, and serves the console and the API over it. */
public final class Coppice {
    /** Spring takes an option with no value for one that is not set. */
    private static final Set<String> SWITCHES = Set.of("--coppice.ephemeral", "--coppice.open-network");

    private Coppice() {}

    public static void main(String[] arguments) {
        Warehouse.preload();
        Opening opening = new Opening();
        // Spring's handlers run once it has closed the server, which may have to wait for the seed.
        Runtime.getRuntime().addShutdownHook(new Thread(opening::stop));
        SpringApplication.getShutdownHandlers().add(opening::abandon);
        try {
            ConfigurableApplicationContext context = start(opening, Clock.systemUTC(), arguments);
            String grpc = context.getBean(GrpcPort.class).address();
            System.out.println("Coppice is ready at " + addressOf(context)
                    + (grpc == null ? "" : System.lineSeparator() + "The Storage API (gRPC) is at " + grpc));
        } catch (CoppiceException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    public static ConfigurableApplicationContext start(Clock clock, String... arguments) {
        Opening opening = new Opening();
        try {
            return start(opening, clock, arguments);
        } catch (RuntimeException e) {
            opening.abandon();
            throw e;
        }
    }

    private static ConfigurableApplicationContext start(Opening opening, Clock clock, String... arguments) {
        SpringApplication application = new SpringApplication(WebApplication.class);
        application.addInitializers((GenericApplicationContext context) -> openWarehouse(opening, context, clock));
        return application.run(Stream.of(arguments)
                .map(argument -> SWITCHES.contains(argument) ? argument + "=true" : argument)
                .toArray(String[]::new));
    }

    public static String addressOf(ConfigurableApplicationContext context) {
        Binder settings = Binder.get(context.getEnvironment());
        InetAddress address = settings.bind("server.address", InetAddress.class).get();
        boolean secure = settings.bind("server.ssl", Bindable.mapOf(String.class, Object.class))
                .isBound();
        return (secure ? "https://" : "http://")
                + (address.isAnyLocalAddress() ? "localhost" : InetAddresses.toUriString(address)) + ":"
                + context.getEnvironment().getProperty("local.server.port");
    }

    /** Opens it while Spring reads its configuration, which takes about as long. No bean is made before it is open. */
    private static void openWarehouse(Opening opening, GenericApplicationContext context, Clock clock) {
        Binder binder = Binder.get(context.getEnvironment());
        Settings settings = binder.bindOrCreate("coppice", Settings.class);
        boolean loopback = binder.bind("server.address", InetAddress.class)
                .map(InetAddress::isLoopbackAddress)
                .orElse(false);
        CompletableFuture<Warehouse> opened = opening.begin(settings, clock, loopback);
        context.addBeanFactoryPostProcessor(
                beans -> register(Threads.join(opened), context.getDefaultListableBeanFactory()));
    }

    private static void register(Warehouse warehouse, DefaultListableBeanFactory beans) {
        beans.registerSingleton("warehouse", warehouse);
        beans.registerDisposableBean("warehouse", warehouse::close);
        warehouse
                .beans()
                .forEach(bean -> beans.registerSingleton(bean.getClass().getName(), bean));
    }
}
