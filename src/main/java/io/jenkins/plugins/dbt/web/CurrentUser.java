package io.jenkins.plugins.dbt.web;

import hudson.model.Item;
import hudson.security.Permission;
import io.jenkins.plugins.dbt.core.api.Viewer;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.service.Jobs;
import io.jenkins.plugins.dbt.service.People;
import jenkins.model.Jenkins;

/** The permissions of the person behind the current request. The runs of a deleted job are for administrators. */
final class CurrentUser implements Viewer {

    @Override
    public String name() {
        return People.current();
    }

    @Override
    public boolean may(Right right, JobEntry entry) {
        if (Jenkins.get().hasPermission(Jenkins.ADMINISTER) && (right == Right.READ || entry.deleted())) {
            return true;
        }
        Permission permission =
                switch (right) {
                    case READ -> Item.READ;
                    case BUILD -> Item.BUILD;
                    case CANCEL -> Item.CANCEL;
                    case CONFIGURE -> Item.CONFIGURE;
                    case CREATE -> Item.CREATE;
                    case DELETE -> Item.DELETE;
                };
        return Jobs.find(entry).filter(job -> job.hasPermission(permission)).isPresent();
    }
}
