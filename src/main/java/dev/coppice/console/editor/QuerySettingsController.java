package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.query.Router;
import dev.coppice.metadata.EngineKind;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.QuerySettings;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

@Controller
@RequestMapping("/queries/{id}/settings")
class QuerySettingsController {
    private static final long MAX_TIMEOUT_SECONDS = Duration.ofDays(7).toSeconds();

    private final EditorTabs editors;
    private final Router router;

    record Form(
            @Nullable String useCache,
            @Nullable Long timeout,
            @Nullable Long maximumBytesBilled,
            @Nullable EngineKind engine) {

        QuerySettings settings(DestinationForm into) {
            if (timeout != null && (timeout < 1 || timeout > MAX_TIMEOUT_SECONDS)) {
                throw CoppiceException.invalid(
                        "The job timeout must be from 1 to " + MAX_TIMEOUT_SECONDS + " seconds.");
            }
            if (maximumBytesBilled != null && maximumBytesBilled < 1) {
                throw CoppiceException.invalid("Maximum bytes billed must be at least 1. Leave it empty for no limit.");
            }
            return new QuerySettings(
                    useCache != null,
                    timeout,
                    maximumBytesBilled,
                    into.table() == null ? null : into.destination().decorated(),
                    into.mode().name(),
                    engine);
        }
    }

    QuerySettingsController(EditorTabs editors, Router router) {
        this.router = router;
        this.editors = editors;
    }

    @GetMapping
    String show(Visitor visitor, @PathVariable String id, Model model) {
        model.addAttribute("tab", editors.get(visitor.name(), id));
        model.addAttribute("hasCluster", router.hasCluster());
        return "dialogs/query-settings";
    }

    @PostMapping
    String save(
            Visitor visitor,
            @PathVariable String id,
            Form form,
            DestinationForm into,
            Model model,
            HttpServletResponse response) {
        model.addAttribute("tab", editors.configure(visitor.name(), id, form.settings(into)));
        Notice.SILENT.attachTo(response);
        return "pages/query :: chosenSettings";
    }
}
