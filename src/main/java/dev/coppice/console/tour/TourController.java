package dev.coppice.console.tour;

import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobRecord;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class TourController {
    private static final int RECENT_JOBS = 500;

    private final Jobs jobs;

    /**
     * @param run the latest of the step's own statement
     * @param bytes what the step's query processes when the cache does not answer it
     */
    record Line(
            TourStep step,
            @Nullable JobRecord run,
            @Nullable Long bytes) {
        public boolean done() {
            return run != null;
        }

        Instant ran() {
            return run == null ? Instant.MIN : run.created();
        }
    }

    TourController(Jobs jobs) {
        this.jobs = jobs;
    }

    @GetMapping("/tour")
    String show(Visitor visitor, Model model) {
        TourProgress progress = new TourProgress(visitor.access().snapshot(), visitor.project(), recentJobs(visitor));
        List<Line> lines = TourStep.ALL.stream()
                .map(step -> lineOf(visitor, step, progress.runsOf(step)))
                .toList();
        model.addAttribute("lines", lines)
                .addAttribute("next", next(lines))
                .addAttribute("doneCount", lines.stream().filter(Line::done).count())
                .addAttribute("compared", progress.hasCompared())
                .addAttribute("hasSample", visitor.access().snapshot().exists(TourStep.QUESTIONS));
        return "fragments/tour";
    }

    /** A script that may hold steps gives its statements. */
    private List<JobRecord> recentJobs(Visitor visitor) {
        return jobs.list(visitor.user(), visitor.project(), JobFilter.ALL.ofUser(visitor.user()))
                .limit(RECENT_JOBS)
                .filter(job -> job.submission().text().contains(TourStep.DATASET))
                .flatMap(
                        job -> job.childJobs() == 0 ? Stream.of(job) : jobs.children(visitor.user(), job.id()).stream())
                .sorted(Comparator.comparing(JobRecord::created).reversed())
                .toList();
    }

    private Line lineOf(Visitor visitor, TourStep step, List<JobRecord> runs) {
        if (runs.isEmpty()) {
            return new Line(step, null, null);
        }
        return new Line(step, runs.get(0), step.isCompared() ? bytesOf(visitor, step, runs) : null);
    }

    /** The run that filled the cache may have left the history. */
    private long bytesOf(Visitor visitor, TourStep step, List<JobRecord> runs) {
        return runs.stream()
                .map(JobRecord::report)
                .filter(report -> !report.cacheHit())
                .findFirst()
                .orElseGet(() -> jobs.validate(
                                JobOptions.of(visitor.user(), visitor.project()), QueryRequest.of(step.sql()))
                        .report())
                .figures()
                .bytesProcessed();
    }

    /** The first step that is not done. On a second go they all are, and it is the one after the latest. */
    private static int next(List<Line> lines) {
        int done = (int) lines.stream().takeWhile(Line::done).count();
        return done < lines.size() ? done : lines.indexOf(Collections.max(lines, Comparator.comparing(Line::ran))) + 1;
    }
}
