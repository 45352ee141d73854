package io.jenkins.plugins.dbt.service;

import hudson.model.User;
import java.util.Optional;
import jenkins.model.Jenkins;

/** How the ledger names people. */
public final class People {
    private People() {}

    /** The person behind the current request. */
    public static String current() {
        return Optional.ofNullable(User.current())
                .map(User::getDisplayName)
                .orElseGet(() -> Jenkins.getAuthentication2().getName());
    }
}
