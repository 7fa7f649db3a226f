package dev.coppice.console.tour;

import dev.coppice.console.Visitor;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Jobs;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class TourController {
    private static final int RECENT_JOBS = 500;

    private final Jobs jobs;

    /** @param bytes what the step's query processed, once it has run */
    record Line(TourStep step, boolean done, @Nullable Long bytes) {}

    TourController(Jobs jobs) {
        this.jobs = jobs;
    }

    @GetMapping("/tour")
    String show(Visitor visitor, Model model) {
        List<JobRecord> recent = jobs.list(visitor.user(), visitor.project(), JobFilter.ALL.ofUser(visitor.user()))
                .limit(RECENT_JOBS)
                .toList();
        TourProgress progress = new TourProgress(visitor.access().snapshot(), visitor.project(), recent);
        List<Line> lines =
                TourStep.ALL.stream().map(step -> lineOf(step, progress)).toList();
        model.addAttribute("lines", lines)
                .addAttribute("next", lines.stream().takeWhile(Line::done).count())
                .addAttribute("doneCount", lines.stream().filter(Line::done).count())
                .addAttribute("compared", progress.hasCompared())
                .addAttribute("hasSample", visitor.access().snapshot().exists(TourStep.QUESTIONS));
        return "fragments/tour";
    }

    private static Line lineOf(TourStep step, TourProgress progress) {
        Optional<JobRecord> query = Optional.ofNullable(step.reads()).flatMap(progress::lastQueryOf);
        return new Line(
                step,
                step.isDone().test(progress),
                query.map(job -> job.report().figures().bytesProcessed()).orElse(null));
    }
}
