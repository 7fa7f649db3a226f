package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** An editor tab's life: composing, showing and closing. */
@Controller
@RequestMapping("/queries")
class EditorController {
    private final EditorTabs editors;
    private final Jobs jobs;
    private final TabSessions sessions;

    EditorController(EditorTabs editors, Jobs jobs, TabSessions sessions) {
        this.sessions = sessions;
        this.editors = editors;
        this.jobs = jobs;
    }

    @PostMapping
    Notice compose(Visitor visitor, @RequestParam(defaultValue = "") String sql) {
        return Notice.SILENT.opening(Links.editor(editors.create(visitor.name(), sql)));
    }

    @GetMapping("/{id}")
    String show(Visitor visitor, @PathVariable String id, Model model) {
        EditorTab tab = editors.reopen(visitor.name(), id);
        model.addAttribute("tab", tab);
        model.addAttribute("writer", UUID.randomUUID());
        model.addAttribute(
                "lastJob", lastJob(tab).filter(job -> isKnown(visitor, job)).orElse(null));
        return "pages/query";
    }

    @PostMapping("/{id}/new-session")
    Notice renewSession(Visitor visitor, @PathVariable String id) {
        sessions.renew(visitor, editors.get(visitor.name(), id));
        return Notice.SILENT;
    }

    /** Asks first if there are unsaved edits. A tab that has another window's later text stays open for that window. */
    @PostMapping("/{id}/close")
    ModelAndView close(Visitor visitor, EditorText text, @RequestParam(defaultValue = "false") boolean discard) {
        EditorTab tab = text.keep(editors, visitor);
        if (!text.isBehind(tab)) {
            if (tab.isUnsaved() && !discard) {
                return new ModelAndView("dialogs/close-query", "tab", tab);
            }
            sessions.leave(visitor, tab);
            editors.close(visitor.name(), tab.id());
        }
        return new ModelAndView(Notice.SILENT);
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
