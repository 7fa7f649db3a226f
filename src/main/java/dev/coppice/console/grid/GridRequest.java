package dev.coppice.console.grid;

import java.util.Objects;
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
        int rowsAPage = size != null && Pager.SIZES.contains(size) ? size : Pager.DEFAULT_SIZE;
        long last = Math.max(1, (rowCount + rowsAPage - 1) / rowsAPage);
        long chosen = Math.max(1, Math.min(last, Objects.requireNonNullElse(page, 1L)));
        return new Pager(url, rowCount, chosen, last, rowsAPage, Objects.requireNonNullElse(sort, ""));
    }
}
