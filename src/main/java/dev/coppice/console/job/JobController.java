package dev.coppice.console.job;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.Excerpts;
import dev.coppice.console.grid.Grid;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.console.grid.Pager;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.Effect;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueJson;
import dev.coppice.vector.RowStream;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** One job: its own page, and its outcome, which an editor shows too. */
@Controller
@RequestMapping(Links.JOB)
class JobController {
    /** A request for a running job's outcome waits this long for its end, and the browser then asks again. */
    private static final Duration WAIT = Duration.ofMillis(500);

    private static final int MAX_JSON_VALUE_LENGTH = 100_000;

    private final Jobs jobs;
    private final TableData data;
    private final Clock clock;

    JobController(Jobs jobs, TableData data, Clock clock) {
        this.jobs = jobs;
        this.data = data;
        this.clock = clock;
    }

    @GetMapping
    String page(
            Visitor visitor,
            JobId id,
            @RequestParam @Nullable String view,
            GridRequest grid,
            ResultChart.Request chart,
            Model model) {
        describe(visitor, jobs.get(visitor.user(), id), OutcomeView.named(view), grid, chart, model);
        return "pages/job";
    }

    @GetMapping("/outcome")
    String outcome(
            Visitor visitor,
            JobId id,
            @RequestParam @Nullable String view,
            GridRequest grid,
            ResultChart.Request chart,
            Model model,
            HttpServletResponse response) {
        Job job = jobs.get(visitor.user(), id);
        job.await(WAIT);
        JobRecord shown = describe(visitor, job, OutcomeView.named(view), grid, chart, model);
        if (view == null && shown.state() == JobState.DONE) {
            response.setHeader("HX-Trigger", "catalog-changed");
        }
        return "fragments/outcome :: outcome";
    }

    /** For the dialog that started the job. It ends on the table that was written, unless there is more to say. */
    @GetMapping("/watch")
    ModelAndView watch(Visitor visitor, JobId id, Model model) {
        Job job = jobs.get(visitor.user(), id);
        JobRecord record = job.await(WAIT);
        if (record.state() != JobState.DONE) {
            describeProgress(job, record, model);
            return new ModelAndView("fragments/outcome :: watch");
        }
        Report report = job.join().report();
        Effect effect = report.effect();
        return new ModelAndView(
                effect == null || record.childJobs() > 0 || !report.notes().isEmpty()
                        ? Notice.SILENT.opening(Links.job(id))
                        : Notice.of(JobWords.effect(record)).opening(Links.of(effect.target())));
    }

    @PostMapping("/cancel")
    ResponseEntity<Void> cancel(Visitor visitor, JobId id) {
        jobs.cancel(visitor.user(), id);
        return ResponseEntity.noContent().build();
    }

    private void describeProgress(Job job, JobRecord record, Model model) {
        model.addAttribute("job", record)
                .addAttribute("words", new JobWords())
                .addAttribute("progress", job.progress())
                .addAttribute("age", Duration.between(record.created(), clock.instant()));
    }

    private JobRecord describe(
            Visitor visitor, Job job, OutcomeView wanted, GridRequest grid, ResultChart.Request chart, Model model) {
        JobRecord record = job.record();
        OutcomeView view = wanted.suits(record) ? wanted : OutcomeView.RESULTS;
        String parent = record.submission().parentId();
        describeProgress(job, record, model);
        model.addAttribute("view", view)
                .addAttribute(
                        "views",
                        Arrays.stream(OutcomeView.values())
                                .filter(each -> each.suits(record))
                                .toList())
                .addAttribute("link", Links.with(Links.job(record.id()), "view", view.slug()))
                .addAttribute(
                        "script", parent == null ? null : new JobId(record.id().project(), parent))
                .addAttribute(
                        "statements", record.childJobs() == 0 ? List.of() : jobs.children(visitor.user(), record.id()))
                .addAttribute(
                        "steps",
                        job.outcome().map(Outcome::profile).map(Steps::new).orElse(null));
        TableId result = record.result();
        if (result != null
                && record.submission().type() == JobType.QUERY
                && (view == OutcomeView.RESULTS || view.needsRows())) {
            try {
                describeRows(visitor, record.id(), result, view, grid, chart, model);
            } catch (CoppiceException gone) {
                model.addAttribute("unavailable", gone.getMessage());
            }
        }
        return record;
    }

    private void describeRows(
            Visitor visitor,
            JobId job,
            TableId result,
            OutcomeView view,
            GridRequest grid,
            ResultChart.Request request,
            Model model) {
        String link = Links.with(Links.job(job), "view", view.slug());
        try (TableRows rows = data.open(visitor.user(), result)) {
            List<Column> columns = rows.schema().columns();
            Pager pager = grid.over(rows.count(), Links.with(Links.outcome(job), "view", view.slug()));
            model.addAttribute("pager", pager);
            if (view == OutcomeView.CHART) {
                RowStream all = rows.read(0, ResultChart.MAX_ROWS);
                ResultChart.of(columns, Excerpts.cut(all, rows.schema(), ResultChart.MAX_LABEL_LENGTH), request)
                        .ifPresent(chart -> model.addAttribute("chart", chart).addAttribute("link", chart.at(link)));
                return;
            }
            List<List<@Nullable Object>> page = page(visitor, result, rows, pager, view);
            model.addAttribute("link", pager.at(link)).addAttribute("sortable", TableData.isSortable(result));
            if (view == OutcomeView.JSON) {
                model.addAttribute("json", json(columns, page));
            } else {
                model.addAttribute("grid", Grid.of(columns, page, pager.offset()));
            }
        }
    }

    private List<List<@Nullable Object>> page(
            Visitor visitor, TableId result, TableRows rows, Pager pager, OutcomeView view) {
        int place = pager.sortColumn()
                .flatMap(rows.schema()::column)
                .map(rows.schema().columns()::indexOf)
                .orElse(-1);
        if (place < 0 || !TableData.isSortable(result)) {
            return read(rows, pager, view);
        }
        try (TableRows sorted = data.sorted(visitor.user(), result, place, pager.isDescending())) {
            return read(sorted, pager, view);
        }
    }

    private static List<List<@Nullable Object>> read(TableRows rows, Pager pager, OutcomeView view) {
        RowStream page = rows.read(pager.offset(), pager.size());
        return view == OutcomeView.JSON ? Excerpts.whole(page) : Excerpts.forGrid(page, rows.schema());
    }

    /** An array of objects, with a line for each field. */
    private static String json(List<Column> columns, List<List<@Nullable Object>> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(place -> "  "
                                + ValueJson.of(
                                        ScalarType.STRING, columns.get(place).name()) + ": "
                                + Formats.shorten(
                                        ValueJson.of(columns.get(place).type(), row.get(place)), MAX_JSON_VALUE_LENGTH))
                        .collect(Collectors.joining(",\n", "{\n", "\n}")))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
