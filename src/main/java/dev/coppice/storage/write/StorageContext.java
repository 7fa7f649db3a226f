package dev.coppice.storage.write;

import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.footer.FooterStore;
import java.time.Clock;

/** Holds what durable and scratch storage share. */
public record StorageContext(StorageFolders folders, FooterStore footers, WriteResources resources, Clock clock) {}
