package dev.coppice;

import static java.util.Objects.requireNonNull;

import dev.coppice.access.Accounts;
import dev.coppice.access.ApiTokens;
import dev.coppice.advisor.AdviceView;
import dev.coppice.advisor.Advisor;
import dev.coppice.bucket.BucketService;
import dev.coppice.catalog.Backup;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.HistoryBudget;
import dev.coppice.catalog.PendingTables;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.engine.Cluster;
import dev.coppice.engine.Engine;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbEngine;
import dev.coppice.engine.duckdb.NativeLibrary;
import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.execution.ddl.DataDefinition;
import dev.coppice.execution.load.ExternalFiles;
import dev.coppice.execution.load.Loads;
import dev.coppice.execution.load.TransferStatements;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.Router;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.read.ReadSessions;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.Listings;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.script.ScriptRunner;
import dev.coppice.execution.stream.Appends;
import dev.coppice.execution.stream.StreamingInserts;
import dev.coppice.execution.stream.WriteStreams;
import dev.coppice.format.FileWriters;
import dev.coppice.history.JobHistory;
import dev.coppice.history.StreamingHistory;
import dev.coppice.infoschema.InformationSchema;
import dev.coppice.job.JobRunner;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import dev.coppice.resource.RoutineService;
import dev.coppice.resource.TableService;
import dev.coppice.sample.Sample;
import dev.coppice.seed.Reset;
import dev.coppice.seed.Seed;
import dev.coppice.session.Sessions;
import dev.coppice.session.VirtualTables;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.script.ScriptParser;
import dev.coppice.storage.Storage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.unit.DataSize;

/** Wires all of Coppice below HTTP over one data directory, by constructors and from the bottom up. */
public final class Warehouse implements AutoCloseable {
    private final Closer closer;
    private final StreamingHistory streams = new StreamingHistory();
    private final Stores stores;
    private final Queries queries;
    private final Execution execution;
    private final Services services;
    private final Background background;
    private final Seeding seeding;

    /** These own the data directory. */
    public record Stores(
            Clock clock,
            DataDirectory directory,
            Database database,
            Storage storage,
            Catalog catalog,
            JobHistory history,
            PendingTables pending,
            Accounts accounts,
            ApiTokens tokens,
            Backup backup) {}

    /** These plan and run a query, and keep its rows. */
    public record Queries(
            DuckDb duckDb,
            ScanCache scanCache,
            Engine engine,
            Router router,
            StoredRows stored,
            Results results,
            ExternalFiles external,
            BucketService buckets,
            FileWriters writers,
            QueryPlanner planner) {}

    /** These run jobs. */
    public record Execution(
            Sessions sessions,
            JobRunner runner,
            Jobs jobs,
            Uploads uploads,
            TransferJobs transfers,
            Advisor advisor,
            StreamingInserts inserts,
            WriteStreams writeStreams,
            Loads loads,
            ScriptRunner scripts) {}

    /** These serve resources and their rows, to statements and to requests. */
    public record Services(
            ProjectService projects,
            DatasetService datasets,
            TableService tables,
            RoutineService routines,
            PolicyService policies,
            HistoryService histories,
            DeletionService deletions,
            ErasureService erasures,
            TableData tableData,
            JobResults jobResults,
            Listings listings,
            ReadSessions reads) {}

    /** These work on threads of their own. */
    public record Background(Sample sample, Maintenance maintenance) {}

    /** These give the server a known state. */
    public record Seeding(Seed seed, Reset reset) {}

    private Warehouse(Settings settings, Clock clock, Closer closer) {
        this.closer = closer;
        this.stores = openStores(settings, clock);
        this.queries = wireQueries(settings, stores);
        Sessions sessions = openSessions(stores, queries);
        this.services = wireServices(stores, queries, sessions);
        this.execution = wireExecution(stores, queries, sessions, services);
        this.seeding = wireSeeding(queries, services, execution);
        this.background = startBackground(settings, stores, queries, sessions);
    }

    /** Starts to load, on another thread, what takes long and depends on no setting. */
    static void preload() {
        CompletableFuture.runAsync(NativeLibrary::load, Threads.pool("preload", 1))
                .thenRun(Functions::families)
                .thenRun(() -> ScriptParser.parse("SELECT a, COUNT(*) FROM t WHERE b = 1 GROUP BY a"));
    }

    public static Warehouse open(Settings settings, Clock clock) {
        Closer closer = new Closer();
        try {
            return new Warehouse(settings, clock, closer);
        } catch (RuntimeException e) {
            closer.close();
            throw e;
        }
    }

    private Stores openStores(Settings settings, Clock clock) {
        DataDirectory directory = settings.ephemeral()
                ? closer.register(new TemporaryDirectory()).directory()
                : DataDirectory.create(settings.dataDir());
        closer.register(DirectoryLock.acquire(directory));
        Database database = closer.register(new Database(directory));
        Storage storage = new Storage(directory, clock, database::lendSpace);
        DataSize forHistory = settings.historyBudget();
        HistoryBudget budget = HistoryBudget.of(
                directory.root().toFile(), forHistory == null ? null : forHistory.toBytes(), settings.ephemeral());
        Catalog catalog = new Catalog(database, clock, budget, storage::delete);
        storage.recover(catalog.referencedPaths());
        JobHistory history = new JobHistory(database, clock);
        Accounts accounts = new Accounts(database, catalog, clock, this::forgetUser);
        ApiTokens tokens = new ApiTokens(database, catalog, accounts, clock);
        if (!settings.adminPassword().isEmpty()) {
            accounts.ensureAdmin(settings.adminPassword());
        }
        if (!settings.adminToken().isEmpty()) {
            tokens.configureForAdmin(settings.adminToken());
        }
        if (!accounts.enabled()) {
            catalog.implyProjects();
        }
        Backup backup = new Backup(directory, database, catalog, history::flush, storage::copy);
        return new Stores(
                clock, directory, database, storage, catalog, history, new PendingTables(), accounts, tokens, backup);
    }

    private Queries wireQueries(Settings settings, Stores stores) {
        DataDirectory directory = stores.directory();
        Storage storage = stores.storage();
        DuckDb duckDb =
                closer.register(new DuckDb(directory, settings.memoryLimit().toBytes()));
        Engine engine = new DuckDbEngine(duckDb);
        Router router = connect(settings.spark(), directory);
        StoredRows stored = new StoredRows(storage, engine);
        Results results = closer.register(new Results(storage, stored, stores.clock()));
        stores.catalog().watch(results::keepClosed);
        ExternalFiles external = new ExternalFiles(directory, stores.catalog(), storage, duckDb);
        FileWriters writers = new FileWriters(directory, storage, duckDb);
        ScanCache cache = closer.register(new ScanCache(
                duckDb,
                storage,
                stores.catalog(),
                stores.clock(),
                settings.scanCache().toBytes()));
        QueryPlanner planner = new QueryPlanner(storage, engine, router, external, cache);
        return new Queries(
                duckDb, cache, engine, router, stored, results, external, external.buckets(), writers, planner);
    }

    private Router connect(Settings.Spark spark, DataDirectory directory) {
        if (spark.remote().isEmpty()) {
            return Router.NO_CLUSTER;
        }
        Cluster cluster = closer.register(Cluster.at(spark.remote(), spark.patience()));
        cluster.checkSharing(directory);
        return new Router(cluster, spark.threshold().toBytes(), spark.preferred());
    }

    private Sessions openSessions(Stores stores, Queries queries) {
        List<VirtualTables> virtual = List.of(
                queries.results(),
                new InformationSchema(stores.history(), streams, () -> List.of(AdviceView.of(this::advisor))));
        Sessions sessions = new Sessions(
                stores.catalog(),
                stores.accounts(),
                stores.storage(),
                stores.pending(),
                virtual,
                stores.clock(),
                queries.planner()::evaluate);
        sessions.dropTemporaryDatasets();
        return sessions;
    }

    private Execution wireExecution(Stores stores, Queries queries, Sessions sessions, Services services) {
        JobHistory history = stores.history();
        QueryPlanner planner = queries.planner();
        TransferStatements files =
                new TransferStatements(stores.directory(), queries.external(), queries.writers(), planner);
        JobRunner runner = closer.register(new JobRunner(sessions, history));
        DataDefinition definitions = new DataDefinition(
                services.datasets(),
                services.tables(),
                services.routines(),
                services.policies(),
                services.deletions(),
                planner,
                files);
        ScriptRunner scripts = new ScriptRunner(planner, queries.results(), files, definitions);
        Jobs jobs = new Jobs(runner, history, sessions, scripts);
        Appends appends = closer.register(new Appends(sessions, planner, JobRunner.STACK_BYTES));
        Uploads uploads = new Uploads(stores.directory());
        return new Execution(
                sessions,
                runner,
                jobs,
                uploads,
                new TransferJobs(jobs, files, queries.stored(), uploads),
                new Advisor(jobs, history, planner, stores.storage()),
                new StreamingInserts(appends, planner, streams),
                new WriteStreams(appends, planner, queries.stored(), streams),
                files.loads(),
                scripts);
    }

    private Seeding wireSeeding(Queries queries, Services services, Execution execution) {
        Sessions sessions = execution.sessions();
        return new Seeding(
                new Seed(
                        sessions,
                        services.projects(),
                        services.datasets(),
                        services.tables(),
                        execution.uploads(),
                        execution.loads(),
                        execution.scripts()),
                new Reset(
                        sessions,
                        execution.runner(),
                        queries.results(),
                        services.reads(),
                        execution.uploads(),
                        execution.inserts()));
    }

    private Services wireServices(Stores stores, Queries queries, Sessions sessions) {
        Catalog catalog = stores.catalog();
        Results results = queries.results();
        QueryPlanner planner = queries.planner();
        ProjectService projects = new ProjectService(catalog, queries.buckets(), this::forgetProject);
        projects.createInitial();
        TableData tableData = new TableData(sessions, results, queries.stored(), planner);
        DeletionService deletions = new DeletionService(sessions);
        ReadSessions reads =
                closer.register(new ReadSessions(sessions, results, planner, queries.stored(), JobRunner.STACK_BYTES));
        catalog.watch(reads::keepClosed);
        return new Services(
                projects,
                new DatasetService(sessions),
                new TableService(sessions, queries.buckets(), results),
                new RoutineService(sessions),
                new PolicyService(sessions),
                new HistoryService(sessions),
                deletions,
                new ErasureService(sessions, deletions),
                tableData,
                new JobResults(sessions, results, tableData, planner),
                closer.register(new Listings(catalog, tableData, stores.clock())),
                reads);
    }

    private Background startBackground(Settings settings, Stores stores, Queries queries, Sessions sessions) {
        Catalog catalog = stores.catalog();
        Storage storage = stores.storage();
        Sample sample = closer.register(new Sample(catalog, storage, stores.pending(), settings.sampleScale()));
        Maintenance maintenance = closer.register(
                new Maintenance(catalog, storage, queries.engine(), sessions.transactions(), stores.clock()));
        Chores chores = closer.register(new Chores());
        chores.every(Duration.ofSeconds(1), stores.history()::flush);
        chores.every(Duration.ofSeconds(1), stores.database()::refillReserve);
        chores.every(Duration.ofSeconds(1), catalog::trimHistory);
        chores.every(Duration.ofSeconds(2), queries.scanCache()::sweep);
        chores.every(Duration.ofSeconds(10), () -> catalog.commit(Draft::sweepStreams));
        chores.every(Duration.ofMinutes(1), stores.history()::trim);
        chores.every(Duration.ofMinutes(1), queries.results()::cleanUp);
        chores.every(Duration.ofMinutes(1), services.reads()::cleanUp);
        chores.every(Duration.ofMinutes(1), sessions.clients()::sweep);
        return new Background(sample, maintenance);
    }

    private void forgetUser(User user) {
        execution.runner().stopJobsOf(user);
        execution.sessions().clients().endAllOf(user);
        queries.results().forget(user);
        services.reads().forget(user);
    }

    private void forgetProject(ProjectId project) {
        execution.sessions().clients().endAllIn(project);
        execution.runner().forget(project);
        queries.results().forget(project);
        services.reads().forget(project);
    }

    private Advisor advisor() {
        return execution.advisor();
    }

    /** Comes before any request. The thread needs a job's stack. */
    void seed(String folder, Progress progress) {
        if (!folder.isEmpty()) {
            seeding.seed().plant(Path.of(folder), progress);
        }
        if (stores.directory().ephemeral()) {
            seeding.reset().remember(stores.directory(), progress);
        }
    }

    boolean hasAccounts() {
        return stores.accounts().enabled();
    }

    /** The components of the records above, for Spring to inject into the web layer. */
    public List<Object> beans() {
        return Stream.<Record>of(stores, queries, execution, services, background, seeding)
                .flatMap(layer -> Stream.of(layer.getClass().getRecordComponents())
                        .map(component -> requireNonNull(ReflectionUtils.invokeMethod(component.getAccessor(), layer))))
                .toList();
    }

    @Override
    public void close() {
        closer.close();
    }
}
