package dev.coppice.access;

import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Role;

/** Describes a role that was granted to a name with no account. An account that is given the name inherits it. */
public record UnclaimedGrant(String name, Role role, ResourceId resource) {}
