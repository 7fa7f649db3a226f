package dev.coppice;

import com.google.common.collect.Lists;
import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.advisor.AdviceView;
import dev.coppice.advisor.Advisor;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.Backup;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Threads;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.Engine;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbEngine;
import dev.coppice.execution.load.ExternalFiles;
import dev.coppice.execution.load.StreamingInserts;
import dev.coppice.execution.load.TransferStatements;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.Router;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.result.Listings;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.result.SortedResults;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.script.ScriptRunner;
import dev.coppice.format.FileWriters;
import dev.coppice.history.JobHistory;
import dev.coppice.infoschema.InformationSchema;
import dev.coppice.job.JobRunner;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.resource.RoutineService;
import dev.coppice.resource.TableService;
import dev.coppice.sample.Sample;
import dev.coppice.session.Sessions;
import dev.coppice.session.VirtualTables;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of Coppice below HTTP, wired together over one data directory. */
public final class Warehouse implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    private final Map<Class<?>, Object> parts = new LinkedHashMap<>();

    private Warehouse() {}

    public static Warehouse open(Settings settings, Clock clock) {
        // The function library loads while the stores open, so that the first query does not wait for it.
        Threads.named("functions", 0).newThread(Functions::families).start();
        Warehouse warehouse = new Warehouse();
        try {
            warehouse.openStores(settings, clock);
            warehouse.connect(settings.spark());
            warehouse.wireAccounts(settings, clock);
            warehouse.wireJobs(clock);
            warehouse.wireResources();

            warehouse.startBackgroundWork(settings, clock);
            return warehouse;
        } catch (RuntimeException e) {
            warehouse.close();
            throw e;
        }
    }

    private void openStores(Settings settings, Clock clock) {
        add(Clock.class, clock);
        DataDirectory directory = add(DataDirectory.create(settings.dataDir()));
        add(DirectoryLock.acquire(directory));
        Database database = add(new Database(directory));
        Storage storage = add(new Storage(directory, clock, database::lendSpace));
        Catalog catalog = add(new Catalog(database, clock, storage::delete));
        storage.recover(catalog.referencedPaths());
        DuckDb duckDb = add(new DuckDb(directory, settings.memoryLimit().toBytes()));
        add(Engine.class, new DuckDbEngine(duckDb));
        add(new JobHistory(database, clock));
        add(new PendingTables());
        add(new Backup(directory, database, catalog, get(JobHistory.class)::flush, storage::copy));
    }

    private void connect(Settings.Spark spark) {
        if (spark.remote().isEmpty()) {
            add(Router.NO_CLUSTER);
            return;
        }
        Cluster cluster = add(Cluster.at(spark.remote(), spark.patience()));
        cluster.checkSharing(get(DataDirectory.class));
        add(new Router(cluster, spark.threshold().toBytes(), spark.preferred()));
    }

    private void wireJobs(Clock clock) {
        DataDirectory directory = get(DataDirectory.class);
        Catalog catalog = get(Catalog.class);
        Storage storage = get(Storage.class);
        JobHistory history = get(JobHistory.class);
        StoredRows stored = add(new StoredRows(storage, get(Engine.class)));
        Results results = add(new Results(storage, stored, clock));
        catalog.watch(results::keepClosed);
        ExternalFiles external = add(new ExternalFiles(directory, catalog, storage, get(DuckDb.class)));
        add(external.buckets());
        QueryPlanner queries = add(new QueryPlanner(storage, get(Engine.class), get(Router.class), external));
        List<VirtualTables> virtual =
                List.of(results, new InformationSchema(history, List.of(AdviceView.of(() -> get(Advisor.class)))));
        Sessions sessions =
                add(new Sessions(catalog, get(Accounts.class), storage, get(PendingTables.class), virtual, clock));
        FileWriters writers = add(new FileWriters(directory, storage, get(DuckDb.class)));
        TransferStatements files = new TransferStatements(directory, external, writers, queries);
        JobRunner runner = add(new JobRunner(sessions, history));
        Jobs jobs = add(new Jobs(runner, history, sessions, new ScriptRunner(queries, results, files)));
        add(new TransferJobs(jobs, files, stored, add(new Uploads(directory))));
        add(new Advisor(jobs, history, queries, storage));
        add(new StreamingInserts(sessions, queries));
        sessions.dropTemporaryDatasets();
    }

    private void wireResources() {
        Catalog catalog = get(Catalog.class);
        Sessions sessions = get(Sessions.class);
        Results results = get(Results.class);
        QueryPlanner queries = get(QueryPlanner.class);
        add(new ProjectService(catalog, get(BucketService.class), project -> {
                    get(JobRunner.class).forget(project);
                    results.forget(project);
                }))
                .createInitial();
        add(new DatasetService(catalog));
        add(new TableService(sessions, results));
        add(new TableData(sessions, results, new SortedResults(results, queries), get(StoredRows.class), queries));
        add(new Listings(get(Catalog.class), get(TableData.class), sessions.clock()));
        add(new RoutineService(sessions));
        add(new PolicyService(catalog, get(Accounts.class)));
    }

    private void wireAccounts(Settings settings, Clock clock) {
        Database database = get(Database.class);
        Accounts accounts = add(new Accounts(database, get(Catalog.class), clock, user -> {
            get(JobRunner.class).stopJobsOf(user);
            get(Results.class).forget(user);
        }));
        add(new ApiTokens(database, get(Catalog.class), accounts, clock));
        if (!settings.adminPassword().isEmpty()) {
            accounts.ensureAdmin(settings.adminPassword());
        }
    }

    private void startBackgroundWork(Settings settings, Clock clock) {
        Catalog catalog = get(Catalog.class);
        Storage storage = get(Storage.class);
        add(new Sample(
                catalog, storage, get(PendingTables.class), settings.sample().scale()));
        add(new Maintenance(
                catalog, storage, get(Engine.class), get(Sessions.class).transactions(), clock));
        Chores chores = add(new Chores());
        chores.every(Duration.ofSeconds(1), get(JobHistory.class)::flush);
        chores.every(Duration.ofSeconds(1), get(Database.class)::refillReserve);
        chores.every(Duration.ofMinutes(1), get(JobHistory.class)::trim);
        chores.every(Duration.ofMinutes(1), get(Results.class)::cleanUp);
    }

    public <T> T get(Class<T> type) {
        return type.cast(Objects.requireNonNull(parts.get(type), type.getName()));
    }

    Collection<Object> parts() {
        return parts.values();
    }

    private <T> T add(T part) {
        parts.put(part.getClass(), part);
        return part;
    }

    private <T> void add(Class<T> type, T part) {
        parts.put(type, part);
    }

    /** Closes the parts in the reverse of the order in which they were made. */
    @Override
    public void close() {
        for (Object part : Lists.reverse(List.copyOf(parts.values()))) {
            if (part instanceof AutoCloseable closeable) {
                try {
                    closeable.close();
                } catch (Exception e) {
                    LOG.warn("Could not close {}", part.getClass().getSimpleName(), e);
                }
            }
        }
        parts.clear();
    }
}
