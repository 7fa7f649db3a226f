package dev.coppice.console.pruning;

import static java.util.Objects.requireNonNull;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.advisor.Offer;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.console.editor.QueryText;
import dev.coppice.engine.Execution.Profile;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.query.Damage;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobId;
import dev.coppice.history.Submission;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.explain.ScanReport;
import dev.coppice.pruning.shortcut.Probe;
import dev.coppice.pruning.shortcut.Shortcuts;
import dev.coppice.sql.plan.Scan;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The Pruning tab, of a finished job or of a query that has not run. */
@Controller
class PruningController {
    private static final int MAX_SCANS = 12;
    private static final String VIEW = "fragments/pruning :: pruning";

    private final Jobs jobs;
    private final QueryPlanner queries;

    PruningController(Jobs jobs, QueryPlanner queries) {
        this.jobs = jobs;
        this.queries = queries;
    }

    @GetMapping(Links.JOB + "/pruning")
    String ofJob(Visitor visitor, JobId id, Model model) {
        Job job = jobs.get(visitor.user(), id);
        Submission asked = job.record().submission();
        QueryRequest request = QueryRequest.of(asked.text()).withDefaultDataset(asked.defaultDataset());
        JobOptions options = jobs.asSeenIn(asked.sessionId(), visitor.user(), id.project());
        Optional<Outcome> kept = job.outcome().filter(outcome -> outcome.pruning() != null);
        try {
            if (kept.isPresent()
                    && tablesAreUnchanged(visitor, requireNonNull(kept.get().pruning()))) {
                describe(visitor, options, request, kept.get(), model);
                model.addAttribute("ran", true);
            } else {
                foresee(visitor, options, request, model);
                model.addAttribute(
                        "remark",
                        (job.record().report().cacheHit()
                                        ? "This result came from the cache, so nothing was read."
                                        : "The plan of this run is no longer kept, or its tables have changed.")
                                + " This is what the query would do if it ran now.");
            }
        } catch (CoppiceException e) {
            model.addAttribute("unavailable", "This job's pruning can no longer be worked out. " + e.getMessage());
        }
        return VIEW;
    }

    @PostMapping("/pruning")
    String ofText(Visitor visitor, QueryText text, @RequestParam @Nullable String sessionId, Model model) {
        foresee(visitor, jobs.asSeenIn(sessionId, visitor.user(), visitor.project()), text.request(), model);
        return "fragments/pruning :: beforeRun";
    }

    /** Footers go with their files, so a run can be explained only while its tables still have them. */
    private static boolean tablesAreUnchanged(Visitor visitor, QueryPruning pruning) {
        Snapshot snapshot = visitor.access().snapshot();
        return pruning.scans().stream().map(scan -> scan.scan().table()).allMatch(read -> hasFilesOf(read, snapshot));
    }

    private static boolean hasFilesOf(Table read, Snapshot snapshot) {
        Optional<Table> now = snapshot.findTable(read.id().undecorated());
        Set<DataFile> missing = new HashSet<>(read.files().list());
        now.ifPresent(table -> table.files().list().forEach(missing::remove));
        if (now.isPresent() && read.isPast()) {
            snapshot.contents(read.id().datasetId())
                    .history(read.id().table())
                    .keptFiles()
                    .takeWhile(file -> !missing.isEmpty())
                    .forEach(missing::remove);
        }
        return now.isPresent() && missing.isEmpty();
    }

    private void foresee(Visitor visitor, JobOptions options, QueryRequest request, Model model) {
        Outcome outcome = jobs.validate(options, request);
        QueryPruning pruning = outcome.pruning();
        QueryPruning shortened = pruning == null ? null : new Shortcuts(pruning, Probe.NONE).pruning();
        describe(
                visitor,
                options,
                request,
                new Outcome(outcome.report(), outcome.schema(), null, null, shortened, Profile.NONE),
                model);
    }

    private void describe(Visitor visitor, JobOptions options, QueryRequest request, Outcome outcome, Model model) {
        QueryPruning pruning = outcome.pruning();
        List<ScanPruning> scans = pruning == null ? List.of() : pruning.scans();
        List<ScanView> shown = scans.stream()
                .filter(scan -> mayRead(visitor, scan.scan()))
                .limit(MAX_SCANS)
                .map(scan -> new ScanView(
                        Damage.naming(
                                List.of(scan.scan().table()),
                                visitor.access(),
                                () -> ScanReport.of(requireNonNull(pruning), scan)),
                        Arrangement.ORDER.isOpen(visitor.access(), scan.scan().table())))
                .toList();
        List<Offer> offers = shown.isEmpty() || !visitor.may(Permission.JOBS_CREATE, options.project())
                ? List.of()
                : jobs.inValidator(
                        options, request.defaultDataset(), session -> Offer.of(request.sql(), session, queries));
        model.addAttribute("figures", outcome.report().figures())
                .addAttribute("price", price(outcome.report().figures().dollars()))
                .addAttribute("scans", shown)
                .addAttribute("scansLeftOut", scans.size() - shown.size())
                .addAttribute("sql", request.sql())
                .addAttribute("offers", offers);
    }

    /** Bounds are a table's data, which an authorized view or another user's job must not give away. */
    private static boolean mayRead(Visitor visitor, Scan scan) {
        Access access = visitor.access();
        List<Column> read = scan.bindings().stream().map(Scan.Binding::source).toList();
        return access.allows(Permission.TABLES_GET_DATA, scan.table().id())
                && access.allows(Need.Columns.of(scan.table(), read, access.snapshot()));
    }

    private static String price(double dollars) {
        return "$"
                + (dollars >= 0.1 || dollars == 0
                        ? String.format(Locale.ROOT, "%,.2f", dollars)
                        : BigDecimal.valueOf(dollars).round(new MathContext(2)).toPlainString());
    }
}
