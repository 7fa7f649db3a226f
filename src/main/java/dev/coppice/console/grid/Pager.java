package dev.coppice.console.grid;

import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.execution.result.RowOrder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Locates one page of some rows, and builds the addresses of the other pages and orders.
 *
 * @param sort empty, or a heading after {@code asc:} or {@code desc:}
 */
public record Pager(String url, long rowCount, long page, long lastPage, int size, String sort) {
    static final List<Integer> SIZES = List.of(10, 50, 100, 200);
    static final int DEFAULT_SIZE = 50;
    private static final String ASCENDING = "asc:";
    private static final String DESCENDING = "desc:";

    public long offset() {
        return (page - 1) * size;
    }

    /** "51 – 100 of 1,234". */
    public String range() {
        long end = Math.min(rowCount, offset() + size);
        return Formats.number(Math.min(end, offset() + 1)) + " – " + Formats.number(end) + " of "
                + Formats.number(rowCount);
    }

    public List<Integer> sizes() {
        return SIZES;
    }

    /** The order that {@code sort} asks for, if it is by this column. */
    static Optional<RowOrder> orderBy(Grid.Header column, @Nullable String sort) {
        boolean descending = (DESCENDING + column.name()).equals(sort);
        return descending || (ASCENDING + column.name()).equals(sort)
                ? Optional.of(new RowOrder(column.path(), descending))
                : Optional.empty();
    }

    /** The value of a column's {@code aria-sort}. */
    public @Nullable String order(String column) {
        if (sort.equals(ASCENDING + column)) {
            return "ascending";
        }
        return sort.equals(DESCENDING + column) ? "descending" : null;
    }

    public String toPage(long number) {
        return link(url, number, size, sort);
    }

    /** The first page, to which a form adds the size. */
    public String toAnySize() {
        return link(url, 1, DEFAULT_SIZE, sort);
    }

    /** A column sorts upwards, then downwards, then not at all. */
    public String toNextOrder(String column) {
        String next = sort.equals(ASCENDING + column) ? DESCENDING + column : ASCENDING + column;
        return link(url, 1, size, sort.equals(DESCENDING + column) ? "" : next);
    }

    /** This page in this order, at another address. */
    public String at(String otherUrl) {
        return link(otherUrl, page, size, sort);
    }

    static String link(String base, long page, int size, String sort) {
        String link = page == 1 ? base : Links.with(base, "page", page);
        link = size == DEFAULT_SIZE ? link : Links.with(link, "size", size);
        return sort.isEmpty() ? link : Links.with(link, "sort", sort);
    }
}
