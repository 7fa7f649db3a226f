package dev.coppice.server;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Threads;
import dev.coppice.job.JobRunner;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Gives request threads the stack that jobs have, so that the validator accepts every query that a run does, and keeps
 * uploads inside the data directory.
 */
@Component
final class Tomcat implements WebServerFactoryCustomizer<TomcatServletWebServerFactory>, DisposableBean {
    private static final int MAX_THREADS = 200;

    private final DataDirectory directory;
    private final ThreadPoolExecutor requests = requestThreads("http");

    Tomcat(DataDirectory directory) {
        this.directory = directory;
    }

    /** Unlike the JDK's, this pool adds threads before it queues work. */
    static ThreadPoolExecutor requestThreads(String name) {
        TaskQueue queue = new TaskQueue();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                4, MAX_THREADS, 1, TimeUnit.MINUTES, queue, Threads.named(name, JobRunner.STACK_BYTES));
        queue.setParent(pool);
        return pool;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.setBaseDirectory(directory.scratch().resolve("web").toFile());
        factory.addConnectorCustomizers(connector -> {
            connector.getProtocolHandler().setExecutor(requests);
            // A typical page of rows then leaves in one write.
            connector.setProperty("socket.appWriteBufSize", Integer.toString(128 << 10));
        });
    }

    @Override
    public void destroy() {
        requests.shutdown();
    }
}
