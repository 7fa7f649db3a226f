package dev.coppice.advisor;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Submission;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.session.Session;
import dev.coppice.sql.script.ScriptParser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the queries that a table's layout should serve. Each is planned as the user who asks, with their access. */
record Workloads(Jobs jobs, JobHistory history) {
    static final int MAX_QUERIES = 100;
    private static final int MAX_JOBS = 5_000;

    /** The latest jobs that the user may list, in the session's project and the table's, by the tables that they read. */
    Multimap<TableId, JobRecord> recentJobs(Session session, ProjectId home) {
        Multimap<TableId, JobRecord> byTable = LinkedHashMultimap.create();
        for (ProjectId project : new LinkedHashSet<>(List.of(session.project(), home))) {
            boolean everyones = session.access().allows(Permission.JOBS_LIST_ALL, project);
            history.listWithChildren(project, everyones ? JobFilter.ALL : JobFilter.ALL.ofUser(session.user()))
                    .limit(MAX_JOBS)
                    .map(job -> job.seenBy(session.user()))
                    .filter(Workloads::readData)
                    .forEach(job -> job.report().referencedTables().forEach(table -> byTable.put(table, job)));
        }
        return byTable;
    }

    /** A script's statements count one by one. */
    private static boolean readData(JobRecord job) {
        return job.submission().type() == JobType.QUERY
                && job.failure() == null
                && job.childJobs() == 0
                && job.report().figures().bytesAtMost() > 0;
    }

    List<RecordedQuery> recorded(Session session, Table table, Collection<JobRecord> read) {
        // Parameters are in a job's configuration, and variables in its script.
        record Same(
                String text,
                @Nullable DatasetId dataset,
                @Nullable String script,
                String parameters) {}
        Map<Same, List<JobRecord>> grouped = new LinkedHashMap<>();
        for (JobRecord job : read) {
            Submission asked = job.submission();
            String parameters = asked.configuration().contains("queryParameters") ? asked.configuration() : "";
            grouped.computeIfAbsent(
                            new Same(asked.text(), asked.defaultDataset(), asked.parentId(), parameters),
                            key -> new ArrayList<>())
                    .add(job);
        }
        return grouped.values().stream()
                .flatMap(runs -> plan(session, runs.get(0))
                        .filter(pruning -> reads(pruning, table))
                        .map(pruning ->
                                new RecordedQuery(runs.get(0).submission().text(), runs.size(), pruning))
                        .stream())
                .limit(MAX_QUERIES)
                .toList();
    }

    /** Text that needs its parameters or its script cannot be planned alone, but a recent job still has its plan. */
    private Optional<QueryPruning> plan(Session session, JobRecord job) {
        Submission asked = job.submission();
        try {
            QueryRequest request = QueryRequest.of(asked.text()).withDefaultDataset(asked.defaultDataset());
            return Optional.ofNullable(
                    jobs.dryRun(session.user(), asked.id().project(), request).pruning());
        } catch (CoppiceException e) {
            return e.reason() == Reason.INVALID_QUERY && asked.isBy(session.user())
                    ? jobs.get(session.user(), job.id()).outcome().map(Outcome::pruning)
                    : Optional.empty();
        }
    }

    /** The statements of a text, between semicolons. Each must read the table. */
    List<RecordedQuery> pasted(Session session, Table table, String text) {
        List<String> statements = ScriptParser.split(text);
        if (statements.size() > MAX_QUERIES) {
            throw CoppiceException.invalid("The advisor takes at most " + MAX_QUERIES + " queries.");
        }
        return statements.stream()
                .map(sql -> {
                    String place = "Query " + (statements.indexOf(sql) + 1);
                    QueryPruning pruning;
                    try {
                        pruning = jobs.dryRun(
                                        session.user(),
                                        session.project(),
                                        QueryRequest.of(sql)
                                                .withDefaultDataset(table.id().datasetId()))
                                .pruning();
                    } catch (CoppiceException e) {
                        throw new CoppiceException(e.reason(), place + ": " + e.getMessage());
                    }
                    if (pruning == null || !reads(pruning, table)) {
                        throw CoppiceException.invalid(place + " does not read " + table.id() + ".");
                    }
                    return new RecordedQuery(sql, 1, pruning);
                })
                .toList();
    }

    private static boolean reads(QueryPruning pruning, Table table) {
        return pruning.scansOf(table)
                .anyMatch(scan -> scan.scan().table().schema().equals(table.schema()));
    }
}
