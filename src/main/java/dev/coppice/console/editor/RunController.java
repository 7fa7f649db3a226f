package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.Links;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.history.JobId;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.resource.TableService;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Checks and runs what an editor shows, which is never read from the server's copy of its tab. */
@Controller
@RequestMapping("/queries/{id}")
class RunController {
    private final EditorTabs editors;
    private final Jobs jobs;
    private final TableService tables;
    private final TabSessions sessions;

    RunController(EditorTabs editors, Jobs jobs, TableService tables, TabSessions sessions) {
        this.sessions = sessions;
        this.editors = editors;
        this.jobs = jobs;
        this.tables = tables;
    }

    @PostMapping("/validate")
    String validate(Visitor visitor, EditorText text, QueryText query, SettingsForm settings, Model model) {
        EditorTab tab = text.keep(editors, visitor);
        QueryRequest request = settings.applyTo(query.request());
        boolean inSession = settings.settings().useSession();
        JobOptions options =
                visitor.jobOptions().withConnection(inSession ? sessions.connection(tab) : ConnectionProperties.NONE);
        Validation verdict = Validation.of(request, () -> jobs.validate(options, request), tables::isPending);
        model.addAttribute("verdict", verdict)
                .addAttribute("sql", request.sql())
                .addAttribute("isSelection", query.isSelection())
                .addAttribute("tab", tab)
                .addAttribute("clientSession", inSession ? sessions.live(tab).orElse(null) : null)
                .addAttribute("sessionEnded", inSession && sessions.hasEnded(tab))
                .addAttribute("isBehind", text.isBehind(tab));
        return "fragments/verdict";
    }

    /** @param jobId the browser's choice, so that a request which it sends again starts nothing */
    @PostMapping("/run")
    String run(
            Visitor visitor,
            EditorText text,
            QueryText query,
            SettingsForm settings,
            @RequestParam @Nullable String jobId) {
        EditorTab tab = text.keep(editors, visitor);
        QueryRequest request = settings.applyTo(query.request());
        if (request.sql().isBlank()) {
            throw CoppiceException.invalid(query.isSelection() ? "The selection is blank." : "Type a query first.");
        }
        JobId job = jobId == null ? JobId.random(visitor.project()) : new JobId(visitor.project(), jobId);
        JobOptions options = visitor.jobOptions().withTimeout(settings.timeLimit());
        // Even a job that failed stands, since a script may have changed tables before its error.
        jobs.startIfAbsent(
                        options,
                        job,
                        named -> jobs.query(
                                settings.settings().useSession()
                                        ? named.withConnection(sessions.connectionForRun(tab))
                                        : named,
                                request))
                .ifPresent(started -> sessions.keep(visitor, tab, started));
        if (!text.isBehind(tab)) {
            editors.update(
                    visitor.name(), tab.id(), current -> current.showing(new EditorTab.Run(job.project(), job.id())));
        }
        return "redirect:" + Links.outcome(job);
    }
}
