package dev.coppice.console.pruning;

import dev.coppice.advisor.Advice;
import dev.coppice.advisor.Advisor;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.job.Job;
import dev.coppice.job.Jobs;
import java.time.Duration;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The layout advisor, inside a table's Storage tab. */
@Controller
class AdviceController {
    /** A request for a running rewrite waits this long for its end, and the browser then asks again. */
    private static final Duration WAIT = Duration.ofMillis(500);

    private final Advisor advisor;
    private final Jobs jobs;

    AdviceController(Advisor advisor, Jobs jobs) {
        this.advisor = advisor;
        this.jobs = jobs;
    }

    @PostMapping(Links.TABLE + "/advice")
    String advise(Visitor visitor, TableId id, @RequestParam(defaultValue = "") String queries, Model model) {
        model.addAttribute(
                "advice",
                advisor.advise(visitor.user(), visitor.project(), id, queries).orElse(null));
        return "fragments/advice :: advice";
    }

    @PostMapping("/advice/{advice}/{rank}")
    String apply(Visitor visitor, @PathVariable UUID advice, @PathVariable int rank) {
        Job job = advisor.apply(visitor.jobOptions(), advisor.find(visitor.user(), advice), rank);
        return "redirect:" + Links.job(job.record().id()) + "/advice/" + advice + "/" + rank;
    }

    @GetMapping(Links.JOB + "/advice/{advice}/{rank}")
    String applied(Visitor visitor, JobId id, @PathVariable UUID advice, @PathVariable int rank, Model model) {
        Advice given = advisor.find(visitor.user(), advice);
        Job job = jobs.get(visitor.user(), id);
        JobRecord record = job.await(WAIT);
        model.addAttribute("advice", given)
                .addAttribute("rank", rank)
                .addAttribute("predicted", given.proposal(rank))
                .addAttribute("job", record)
                .addAttribute("progress", job.progress());
        if (record.state() == JobState.DONE && record.failure() == null) {
            model.addAttribute("measured", advisor.measure(visitor.user(), id.project(), given))
                    .addAttribute(
                            "rewritten",
                            given.table().withLayout(given.proposal(rank).layout()));
        }
        return "fragments/advice :: applied";
    }
}
