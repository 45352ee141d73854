package io.jenkins.plugins.dbt.job;

import hudson.model.Item;

/** A folder whose connection the dbt jobs in it use, unless they have their own. */
public interface ConnectionSource extends Item {
    Connection getConnection();
}
