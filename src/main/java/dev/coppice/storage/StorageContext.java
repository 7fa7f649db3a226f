package dev.coppice.storage;

import java.time.Clock;

/** Holds what durable and scratch storage share. */
record StorageContext(Folders folders, Footers footers, WriteResources resources, Clock clock) {}
