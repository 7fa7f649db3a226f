package dev.coppice.console.editor;

import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.query.Router;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.QuerySettings;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

@Controller
@RequestMapping("/queries/{id}/settings")
class QuerySettingsController {
    private final EditorTabs editors;
    private final Router router;
    private final TabSessions sessions;

    QuerySettingsController(EditorTabs editors, Router router, TabSessions sessions) {
        this.sessions = sessions;
        this.router = router;
        this.editors = editors;
    }

    @GetMapping
    String show(Visitor visitor, @PathVariable String id, SettingsForm shown, Model model) {
        model.addAttribute("settings", shown.settings());
        model.addAttribute("tab", editors.get(visitor.name(), id));
        model.addAttribute("hasCluster", router.hasCluster());
        return "dialogs/query-settings";
    }

    @PostMapping
    String save(
            Visitor visitor, @PathVariable String id, SettingsForm form, Model model, HttpServletResponse response) {
        QuerySettings chosen = form.settings();
        EditorTab before = editors.get(visitor.name(), id);
        if (!chosen.useSession()) {
            sessions.end(visitor, before);
        } else if (!before.settings().useSession()) {
            sessions.renew(visitor, before);
        }
        model.addAttribute("tab", editors.configure(visitor.name(), id, chosen));
        Notice.SILENT.attachTo(response);
        return "pages/query :: chosenSettings";
    }
}
