package dev.coppice.console.editor;

import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.SavedQueries;
import dev.coppice.workspace.SavedQuery;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The list of saved queries, and opening, renaming and deleting one. */
@Controller
@RequestMapping("/saved")
class SavedQueryController {
    private final EditorTabs editors;
    private final SavedQueries saved;

    SavedQueryController(EditorTabs editors, SavedQueries saved) {
        this.editors = editors;
        this.saved = saved;
    }

    @GetMapping
    String list(Visitor visitor, Model model) {
        model.addAttribute("queries", saved.list(visitor.name()));
        model.addAttribute("editors", editors.open(visitor.name()));
        return "pages/saved-queries";
    }

    @GetMapping("/{id}")
    String open(Visitor visitor, @PathVariable String id) {
        return "redirect:" + Links.editor(editors.edit(visitor.name(), saved.get(id)));
    }

    @GetMapping("/{id}/rename")
    String askName(Visitor visitor, @PathVariable String id, Model model) {
        model.addAttribute("query", saved.getOwn(visitor.name(), id));
        return "dialogs/rename-query";
    }

    @PostMapping("/{id}/rename")
    Notice rename(Visitor visitor, @PathVariable String id, @RequestParam String name) {
        SavedQuery query = saved.rename(visitor.name(), id, name);
        editors.followSavedQueries(visitor.name());
        return Notice.of("Renamed the query to " + query.name() + ".");
    }

    @GetMapping("/{id}/delete")
    String confirmDelete(@PathVariable String id, Model model) {
        model.addAttribute("query", saved.get(id));
        return "dialogs/delete-query";
    }

    @PostMapping("/{id}/delete")
    Notice delete(Visitor visitor, @PathVariable String id) {
        saved.delete(visitor.name(), id);
        editors.followSavedQueries(visitor.name());
        return Notice.of("Deleted the saved query.");
    }
}
