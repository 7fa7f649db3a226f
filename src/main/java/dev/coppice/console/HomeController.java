package dev.coppice.console;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.workspace.EditorTabs;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class HomeController {
    private static final int RECENT_EDITORS = 5;

    private final EditorTabs editors;

    HomeController(EditorTabs editors) {
        this.editors = editors;
    }

    @GetMapping("/")
    String welcome(Visitor visitor, Model model) {
        DatasetId sample = ProjectId.PUBLIC.dataset("stackoverflow");
        model.addAttribute("sample", visitor.access().snapshot().exists(sample) ? sample : null);
        model.addAttribute(
                "closedEditors",
                editors.closed(visitor.name()).stream()
                        .filter(tab -> !tab.sql().isBlank())
                        .limit(RECENT_EDITORS)
                        .toList());
        return "pages/welcome";
    }

    @GetMapping("/shortcuts")
    String shortcuts() {
        return "dialogs/shortcuts";
    }
}
