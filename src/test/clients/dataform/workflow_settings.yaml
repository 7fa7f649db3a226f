defaultProject: my-project
defaultLocation: US
defaultDataset: from_dataform
defaultAssertionDataset: from_dataform_assertions
