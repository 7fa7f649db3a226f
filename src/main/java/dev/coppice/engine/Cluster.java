package dev.coppice.engine;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Layout;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.vector.RowStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Runs plans on other machines. They are the same plans that an {@link Engine} runs, but their rows stay there, and go
 * to code that we send. That code may be run more than once, and then one result counts. Its {@code CoppiceException}
 * is thrown here. A worker loads every class that is named in the signatures of a lambda's class, and has no Spring.
 */
public interface Cluster extends AutoCloseable {

    /** Work for one worker. Its result must be serializable too. */
    interface Task<R> extends Serializable {
        R run(Progress progress);
    }

    /** What a worker does with its share of a plan's rows. */
    interface Sink<R> extends Serializable {
        R take(RowStream rows, Progress progress);
    }

    /**
     * A plan whose rows are shared out in ranges of a layout's order, or in ranges of their own order if that is plain.
     *
     * @param inputs as for {@link Engine#run}
     * @param columns the plan's columns, as the layout knows them
     */
    record Query(Rel plan, Function<Scan, List<FileGroup>> inputs, List<Column> columns, Layout layout) {}

    /** A refusal that showed only when the plan was sent. The message is its reason. */
    final class Refused extends RuntimeException {
        public Refused(String reason) {
            super(reason);
        }
    }

    /** @param patience how long the cluster may give no answer, or run no task, before it counts as lost */
    static Cluster at(String remote, Duration patience) {
        try {
            return Class.forName("dev.coppice.engine.spark.SparkEngine")
                    .asSubclass(Cluster.class)
                    .getConstructor(String.class, Duration.class)
                    .newInstance(remote, patience);
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw CoppiceException.invalid("coppice.spark.remote is set, but this jar has no Spark client. "
                    + "Build one that has with ./mvnw package -Pspark.");
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof CoppiceException explained ? explained : new IllegalStateException(e);
        }
    }

    /** Why the cluster cannot give BigQuery's answer to a plan, if it cannot. */
    Optional<String> refusal(Rel plan);

    /** What the sink made of each range, in order. */
    <R> List<R> run(Query query, Sink<R> sink, Progress progress);

    /** @param step what the tasks do, in a word or two for whoever watches the job */
    <R> List<R> run(String step, List<Task<R>> tasks, Progress progress);

    /** Throws unless the cluster answers, and all the workers that it has now see the directory's files. */
    void checkSharing(DataDirectory directory);

    /** Lets tasks use the embedded engine, which is too large to send to workers before they need it. */
    void sendEmbeddedEngine(Progress progress);

    @Override
    void close();
}
