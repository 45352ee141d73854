/** Where the pages and the API are mounted in Jenkins. The pages themselves are in {@code src/main/frontend}. */
package io.jenkins.plugins.dbt.web;
