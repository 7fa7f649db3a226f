package dev.coppice.console.grid;

import dev.coppice.execution.result.JobResults;
import dev.coppice.execution.result.JobRows;
import dev.coppice.execution.result.RowOrder;
import dev.coppice.execution.result.TableRows;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries the page, page size and order that a request asks for, and turns them into a {@link Pager}.
 *
 * @param page from 1
 * @param sort as {@link Pager} writes it
 */
public record GridRequest(
        @Nullable Long page,
        @Nullable Integer size,
        @Nullable String sort) {

    /** @param url gives the same view again, once it has these parameters */
    public Pager over(long rowCount, String url) {
        int rowsAPage = rowsAPage();
        long last = Math.max(1, (rowCount + rowsAPage - 1) / rowsAPage);
        long chosen = Math.max(1, Math.min(last, Objects.requireNonNullElse(page, 1L)));
        return new Pager(url, rowCount, chosen, last, rowsAPage, Objects.requireNonNullElse(sort, ""));
    }

    /** An address that asks for the same page and order. */
    public String at(String url) {
        return Pager.link(url, Objects.requireNonNullElse(page, 1L), rowsAPage(), Objects.requireNonNullElse(sort, ""));
    }

    /** All of a job's rows, in the order that is asked for if they have such a column. */
    public TableRows open(JobResults results, User user, JobRows rows) {
        TableRows given = results.open(user, rows);
        Optional<RowOrder> order = orderOf(given.schema());
        if (order.isEmpty()) {
            return given;
        }
        given.close();
        return results.sorted(user, rows, order.get());
    }

    private Optional<RowOrder> orderOf(Schema schema) {
        return Grid.headers(schema.columns()).stream()
                .filter(Grid.Header::sortable)
                .flatMap(header -> Pager.orderBy(header, sort).stream())
                .findFirst();
    }

    private int rowsAPage() {
        return size != null && Pager.SIZES.contains(size) ? size : Pager.DEFAULT_SIZE;
    }
}
