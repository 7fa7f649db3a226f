package dev.coppice.console.job;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.Effect;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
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

    private final Jobs jobs;
    private final JobResults results;
    private final Clock clock;

    JobController(Jobs jobs, JobResults results, Clock clock) {
        this.jobs = jobs;
        this.results = results;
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
                .addAttribute("place", grid)
                .addAttribute("link", grid.at(Links.with(Links.job(record.id()), "view", view.slug())))
                .addAttribute(
                        "script", parent == null ? null : new JobId(record.id().project(), parent))
                .addAttribute(
                        "statements", record.childJobs() == 0 ? List.of() : jobs.children(visitor.user(), record.id()))
                .addAttribute(
                        "steps",
                        job.outcome()
                                .flatMap(outcome -> outcome.profile().lastStep())
                                .map(last -> new Steps(last, record.report().referencedTables()))
                                .orElse(null));
        if (record.result() != null
                && record.submission().type() == JobType.QUERY
                && record.childJobs() == 0
                && (view == OutcomeView.RESULTS || view.needsRows())) {
            try (TableRows rows = grid.open(results, visitor.user(), job.rows())) {
                new RowViews(record.id(), view, grid, chart).describe(rows, model);
            } catch (CoppiceException gone) {
                model.addAttribute("unavailable", gone.getMessage());
            }
        }
        return record;
    }
}
