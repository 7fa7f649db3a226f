package dev.coppice.advisor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Multimap;
import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.catalog.commit.RewriteTable;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Work;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.history.Effect;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Ranks layouts for a table by what the pruner would keep in each, and rewrites the table in the chosen one. */
public final class Advisor {
    private static final int MAX_PROPOSALS = 5;
    /** What a layout must leave of the present bytes, to be worth a rewrite and beyond a sample's error. */
    private static final double CLEARLY_BETTER = 0.9;

    private final Jobs jobs;
    private final QueryPlanner queries;
    private final Storage storage;
    private final Workloads workloads;
    private final Cache<UUID, Given> given = Caffeine.newBuilder()
            .maximumSize(32)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    private record Given(Advice advice, List<Need> needs) {}

    public Advisor(Jobs jobs, JobHistory history, QueryPlanner queries, Storage storage) {
        this.jobs = jobs;
        this.queries = queries;
        this.storage = storage;
        this.workloads = new Workloads(jobs, history);
    }

    /** From the pasted queries, or with none from the jobs that have read the table. Nothing if there is neither. */
    public Optional<Advice> advise(User user, ProjectId project, TableId id, String pasted) {
        return jobs.inSession(user, project, session -> {
            session.authorize(Permission.TABLES_GET_DATA, id);
            Table table = session.table(id);
            Arrangement.ORDER.check(session.access(), table);
            Arrangement.ORDER.needs(table, session.snapshot()).forEach(session.accessControl()::relyOn);
            Optional<Advice> advice = advise(
                    session,
                    table,
                    pasted.isBlank()
                            ? workloads.recorded(
                                    session,
                                    table,
                                    workloads
                                            .recentJobs(session, id.projectId())
                                            .get(id))
                            : workloads.pasted(session, table, pasted));
            advice.ifPresent(made ->
                    given.put(made.id(), new Given(made, session.accessControl().takeReads())));
            return advice;
        });
    }

    /** For each of the tables that recorded jobs have read, and that the session's user may read. */
    List<Advice> advise(Session session, DatasetId dataset) {
        Multimap<TableId, JobRecord> read = workloads.recentJobs(session, dataset.projectId());
        return session.snapshot().tables(dataset).stream()
                .filter(table ->
                        read.containsKey(table.id()) && session.accessControl().relyOn(Arrangement.ORDER, table))
                .flatMap(table ->
                        advise(session, table, workloads.recorded(session, table, read.get(table.id()))).stream())
                .toList();
    }

    private Optional<Advice> advise(Session session, Table table, List<RecordedQuery> workload) {
        if (workload.isEmpty() || table.files().rows() == 0) {
            return Optional.empty();
        }
        Proposal current = measure(table, workload);
        LayoutSearch search = new LayoutSearch(
                table, workload, plan -> queries.execution(plan, session).open(), session.progress());
        Stream<Proposal> better = search.proposals().stream()
                .takeWhile(proposal -> !proposal.layout().equals(table.layout())
                        && proposal.totalBytes() < current.totalBytes() * CLEARLY_BETTER)
                .limit(MAX_PROPOSALS);
        List<Proposal> ranked = Stream.concat(better, Stream.of(current)).toList();
        return Optional.of(new Advice(
                UUID.randomUUID(),
                session.user(),
                table,
                workload,
                current,
                ranked,
                search.sampledRows(),
                search.partitioningIsFixed()));
    }

    private Proposal measure(Table table, List<RecordedQuery> workload) {
        return Proposal.of(
                table.layout(),
                table.files().partitions().size(),
                workload,
                query -> query.on(table, storage::statistics));
    }

    /** Advice that this user was given within the hour, and could still be given. */
    public Advice find(User user, UUID id) {
        return Optional.ofNullable(given.getIfPresent(id))
                .filter(kept ->
                        kept.advice.user().is(user) && kept.needs.stream().allMatch(jobs.access(user)::allows))
                .map(Given::advice)
                .orElseThrow(() ->
                        new CoppiceException(Reason.NOT_FOUND, "This advice is no longer kept. Ask for it again."));
    }

    /** What the advice's queries process in the table as it is now. */
    public Proposal measure(User user, ProjectId project, Advice advice) {
        return jobs.inSession(user, project, session -> {
            session.authorize(Permission.TABLES_GET_DATA, advice.table().id());
            return measure(latest(session, advice.table()), advice.queries());
        });
    }

    /**
     * Starts a job that rewrites the table and swaps it in whole. It fails if anyone changes the table meanwhile. A
     * proposal that is applied again gives the same job, unless that failed.
     */
    public Job apply(JobOptions options, Advice advice, int rank) {
        Proposal proposal = advice.proposal(rank);
        String summary = "Rewrite " + advice.table().id() + " " + advice.clauses(proposal);
        Work work = (session, children) -> rewrite(session, advice.table(), proposal.layout());
        return jobs.once(
                options, advice.id() + " " + rank, named -> jobs.start(named, JobType.COPY, summary.strip(), work));
    }

    private static Table latest(Session session, Table advised) {
        Table table = session.table(advised.id());
        if (!table.key().equals(advised.key())) {
            throw CoppiceException.invalid(advised.id() + " has been replaced since this advice. Ask for it again.");
        }
        return table;
    }

    private Outcome rewrite(Session session, Table advised, Layout layout) {
        TableId id = advised.id();
        Stream.of(Permission.TABLES_GET_DATA, Permission.TABLES_UPDATE, Permission.TABLES_UPDATE_DATA)
                .forEach(needed -> session.authorize(needed, id));
        Table table = latest(session, advised);
        table.checkWritable();
        if (!table.schema().equals(advised.schema())
                || !table.layout().equals(advised.layout())
                || !table.options().equals(advised.options())) {
            throw CoppiceException.invalid("The schema, the layout or the options of " + id
                    + " have changed since this advice. Ask for it again.");
        }
        Table unguarded = table.withOptions(table.options().withRequirePartitionFilter(false));
        QueryExecution rows = queries.charged(Scan.of(unguarded, layout.storedColumns(table.schema())), session);
        TableFiles files = TableFiles.of(TableWrites.write(session, table.withLayout(layout), rows.open()));
        session.commit(new RewriteTable(table, table.withLayout(layout).withFiles(files)));
        return Outcome.of(Report.NONE
                .withFigures(rows.figures())
                .withReferencedTables(List.of(id))
                .withEffect(Effect.Operation.WRITE, id));
    }
}
