package io.jenkins.plugins.dbt.step;

import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.dbt.service.Forms;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The choices in the forms of {@code dbtRun} and of its build step. */
public interface SetupForm {
    @POST
    default ListBoxModel doFillInstallationItems(
            @AncestorInPath Item item, @QueryParameter("savedInstallation") String savedInstallation) {
        return Forms.installations(item, savedInstallation);
    }

    @POST
    default ListBoxModel doFillProfilesCredentialsIdItems(
            @AncestorInPath Item item, @QueryParameter("profilesCredentialsId") String profilesCredentialsId) {
        return Forms.secretFiles(item, profilesCredentialsId);
    }
}
