package dev.coppice.console;

import java.util.List;

/**
 * Locates one page of a long list, and builds the addresses of the others. {@code parts :: pagination} draws it.
 *
 * @param url the list's page, with its filter
 * @param number from 1; one that is out of range becomes the nearest
 */
public record Pagination(String url, long total, long number) {
    public static final int SIZE = 100;

    public Pagination {
        number = Math.max(1, Math.min(number, lastOf(total)));
    }

    public long last() {
        return lastOf(total);
    }

    public long offset() {
        return (number - 1) * SIZE;
    }

    public <T> List<T> of(List<T> all) {
        return all.stream().skip(offset()).limit(SIZE).toList();
    }

    /** "101 – 200 of 1,234". */
    public String range() {
        return Formats.number(offset() + 1) + " – " + Formats.number(Math.min(total, offset() + SIZE)) + " of "
                + Formats.number(total);
    }

    public String to(long other) {
        return Links.with(url, "page", other);
    }

    private static long lastOf(long total) {
        return (total + SIZE - 1) / SIZE;
    }
}
