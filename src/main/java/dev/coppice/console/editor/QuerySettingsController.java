package dev.coppice.console.editor;

import dev.coppice.catalog.personal.EditorTabs;
import dev.coppice.catalog.personal.QuerySettings;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.CoppiceException;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Objects;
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

    /** @param table absent unless the results are to go to a table */
    record Form(
            @Nullable String useCache,
            @Nullable Long timeout,
            @Nullable Long maximumBytesBilled,
            @Nullable String dataset,
            @Nullable String table,
            @Nullable WriteMode writeMode) {

        QuerySettings settings() {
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
                    table == null ? null : DottedNames.table(dataset, table),
                    Objects.requireNonNullElse(writeMode, WriteMode.WRITE_EMPTY).name());
        }
    }

    QuerySettingsController(EditorTabs editors) {
        this.editors = editors;
    }

    @GetMapping
    String show(Visitor visitor, @PathVariable String id, Model model) {
        model.addAttribute("tab", editors.get(visitor.name(), id));
        return "dialogs/query-settings";
    }

    @PostMapping
    String save(Visitor visitor, @PathVariable String id, Form form, Model model, HttpServletResponse response) {
        model.addAttribute("tab", editors.configure(visitor.name(), id, form.settings()));
        Notice.SILENT.attachTo(response);
        return "pages/query :: chosenSettings";
    }
}
