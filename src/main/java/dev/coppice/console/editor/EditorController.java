package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobId;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.resource.TableService;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.QuerySettings;
import java.time.Duration;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** An editor tab's life: composing, checking as the user types, running and closing. */
@Controller
@RequestMapping("/queries")
class EditorController {
    private final EditorTabs editors;
    private final Jobs jobs;
    private final TableService tables;

    EditorController(EditorTabs editors, Jobs jobs, TableService tables) {
        this.editors = editors;
        this.jobs = jobs;
        this.tables = tables;
    }

    @PostMapping
    Notice compose(Visitor visitor, @RequestParam(defaultValue = "") String sql) {
        return Notice.SILENT.opening(Links.editor(editors.create(visitor.name(), sql)));
    }

    @GetMapping("/{id}")
    String show(Visitor visitor, @PathVariable String id, Model model) {
        EditorTab tab = editors.reopen(visitor.name(), id);
        model.addAttribute("tab", tab);
        model.addAttribute(
                "lastJob", lastJob(tab).filter(job -> isKnown(visitor, job)).orElse(null));
        return "pages/query";
    }

    @PostMapping("/{id}/validate")
    String validate(Visitor visitor, EditorText text, Model model) {
        EditorTab tab = text.keep(editors, visitor);
        model.addAttribute(
                "verdict",
                Validation.of(
                        text.text(),
                        () -> jobs.validate(visitor.user(), visitor.project(), request(text.text(), tab.settings())),
                        tables::isPending));
        return "fragments/verdict";
    }

    @PostMapping("/{id}/run")
    String run(Visitor visitor, EditorText text) {
        return start(visitor, text.keep(editors, visitor), text.text());
    }

    @PostMapping("/{id}/run-selection")
    String runSelection(Visitor visitor, EditorText text, @RequestParam String selection) {
        return start(visitor, text.keep(editors, visitor), selection.isEmpty() ? text.text() : selection);
    }

    @PostMapping("/{id}/cancel")
    ResponseEntity<Void> cancel(Visitor visitor, @PathVariable String id) {
        lastJob(editors.get(visitor.name(), id)).ifPresent(job -> jobs.cancel(visitor.user(), job));
        return ResponseEntity.noContent().build();
    }

    @PostMapping("/{id}/close")
    ResponseEntity<Void> close(Visitor visitor, EditorText text) {
        editors.close(visitor.name(), text.keep(editors, visitor).id());
        return ResponseEntity.noContent().build();
    }

    private String start(Visitor visitor, EditorTab tab, String sql) {
        if (sql.isBlank()) {
            throw CoppiceException.invalid("Type a query first.");
        }
        Long seconds = tab.settings().timeoutSeconds();
        JobOptions options = visitor.jobOptions().withTimeout(seconds == null ? null : Duration.ofSeconds(seconds));
        JobId job = jobs.query(options, request(sql, tab.settings())).record().id();
        editors.update(
                visitor.name(), tab.id(), current -> current.showing(new EditorTab.Run(job.project(), job.id())));
        return "redirect:" + Links.outcome(job);
    }

    private static QueryRequest request(String sql, QuerySettings settings) {
        TableId table = settings.destination();
        return QueryRequest.of(sql)
                .withCache(settings.useCache())
                .withEngine(settings.engine())
                .withMaximumBytesBilled(settings.maximumBytesBilled())
                .withDestination(table == null ? null : Destination.of(table, WriteMode.valueOf(settings.writeMode())));
    }

    private static Optional<JobId> lastJob(EditorTab tab) {
        return Optional.ofNullable(tab.lastRun()).map(run -> new JobId(run.project(), run.job()));
    }

    /** A job leaves history when it grows old, or with its project. */
    private boolean isKnown(Visitor visitor, JobId job) {
        try {
            jobs.get(visitor.user(), job);
            return true;
        } catch (CoppiceException gone) {
            return false;
        }
    }
}
