package dev.coppice.console.job;

import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.grid.Excerpts;
import dev.coppice.console.grid.Grid;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.console.grid.Pager;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueJson;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.ui.Model;

/** Puts a job's rows into the model of the tab that shows them: the grid, the JSON or the chart. */
record RowViews(JobId job, OutcomeView view, GridRequest grid, ResultChart.Request chart) {
    private static final int MAX_JSON_VALUE_LENGTH = 100_000;

    void describe(TableRows rows, Model model) {
        List<Column> columns = rows.schema().columns();
        Pager pager = grid.over(rows.count(), Links.with(Links.outcome(job), "view", view.slug()));
        String link = pager.at(Links.with(Links.job(job), "view", view.slug()));
        model.addAttribute("pager", pager).addAttribute("link", link);
        if (view == OutcomeView.CHART) {
            RowStream first = rows.read(0, ResultChart.MAX_ROWS);
            ResultChart.of(columns, Excerpts.cut(first, rows.schema(), ResultChart.MAX_LABEL_LENGTH), chart)
                    .ifPresent(drawn -> model.addAttribute("chart", drawn).addAttribute("link", drawn.at(link)));
            return;
        }
        RowStream page = rows.read(pager.offset(), pager.size());
        if (view == OutcomeView.JSON) {
            model.addAttribute("json", json(columns, Excerpts.whole(page)));
        } else {
            model.addAttribute("grid", Grid.of(columns, Excerpts.forGrid(page, rows.schema()), pager.offset()));
        }
    }

    /** An array of objects, with a line for each field. */
    private static String json(List<Column> columns, List<List<@Nullable Object>> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(place -> "  "
                                + ValueJson.of(
                                        ScalarType.STRING, columns.get(place).name()) + ": "
                                + Formats.shorten(
                                        ValueJson.of(columns.get(place).type(), row.get(place)), MAX_JSON_VALUE_LENGTH))
                        .collect(Collectors.joining(",\n", "{\n", "\n}")))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
