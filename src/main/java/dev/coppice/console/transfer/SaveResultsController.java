package dev.coppice.console.transfer;

import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.FormToken;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Overwrite;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.write.Destination;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Keeping a query's rows as a table, without running it again, or its text as a view. */
@Controller
@RequestMapping(Links.JOB)
class SaveResultsController {
    private final Jobs jobs;
    private final JobResults results;

    SaveResultsController(Jobs jobs, JobResults results) {
        this.jobs = jobs;
        this.results = results;
    }

    @GetMapping("/save-table")
    String nameTable(JobId id, Model model) {
        model.addAttribute("job", id);
        return "dialogs/save-table";
    }

    @PostMapping("/save-table")
    Notice saveTable(Visitor visitor, JobId id, DestinationForm form, FormToken token, Consent consent) {
        return Notice.following(jobs.once(visitor.jobOptions(), token.idempotencyKey(form), options -> {
            Destination destination = form.destination();
            TableId rows =
                    results.asTable(visitor.user(), jobs.get(visitor.user(), id).rows());
            Overwrite.of(visitor, destination).ifPresent(overwrite -> overwrite.require(consent));
            String sql = "SELECT * FROM " + Names.quote(rows.toString());
            return jobs.query(options, QueryRequest.of(sql).withDestination(destination));
        }));
    }

    @GetMapping("/save-view")
    String nameView(Visitor visitor, JobId id, Model model) {
        model.addAttribute(
                "sql", jobs.get(visitor.user(), id).record().submission().text());
        return "dialogs/save-view";
    }
}
